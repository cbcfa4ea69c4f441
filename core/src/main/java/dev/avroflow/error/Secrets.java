package dev.avroflow.error;

import java.util.regex.Pattern;

/** Takes credentials out of locations before they are shown or stored. */
public final class Secrets {
    // Up to the last '@' of the word, since people leave '@', '/' and '#' unescaped in passwords.
    private static final Pattern USER_INFO = Pattern.compile("(://[^\\s:/@]*+:)(?!\\d++(?:[/?;]|\\s|$))\\S*@");
    private static final Pattern HTTP_TOKEN = Pattern.compile("(https?://)[^\\s:/@]++@");
    private static final Pattern ORACLE_LOGIN = Pattern.compile("(jdbc:oracle:\\w++:[^\\s/@]++/)\\S*@");
    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)([?&;:][\\w.-]{0,40}(?:password\\d?|passwd|pwd|secret|token|signature|sig|credential|key|auth|jwt)=)"
                    + "(?:\\{[^}]*+}|[^&;\\s]*+)");

    private Secrets() {}

    /** Replaces the passwords, tokens and signatures of any URL in the text with asterisks. */
    public static String mask(String text) {
        if (!text.contains("://") && !text.contains("jdbc:")) {
            return text;
        }
        String masked = PARAMETER.matcher(text).replaceAll("$1***");
        masked = USER_INFO.matcher(masked).replaceAll("$1***@");
        masked = HTTP_TOKEN.matcher(masked).replaceAll("$1***@");
        return ORACLE_LOGIN.matcher(masked).replaceAll("$1***@");
    }
}
