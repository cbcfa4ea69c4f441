package dev.avroflow.expression.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Utf8;
import dev.avroflow.error.UsageException;
import dev.avroflow.error.ValueException;
import dev.avroflow.expression.operator.Casts;
import dev.avroflow.expression.term.Computed;
import dev.avroflow.expression.term.Term;
import dev.avroflow.expression.type.Types;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.zip.CRC32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.avro.Schema;

/** Functions that hash, mask and encode. Text is taken as its UTF-8. */
enum EncodingFunctions implements SqlFunction {
    MD5("md5(value)", "The MD5 digest of text or bytes, in hex.", "left(md5('abc'), 8)"),
    SHA1("sha1(value)", "The SHA-1 digest, in hex.", "left(sha1('abc'), 8)"),
    SHA256("sha256(value)", "The SHA-256 digest, in hex.", "left(sha256('abc'), 8)"),
    SHA512("sha512(value)", "The SHA-512 digest, in hex.", "left(sha512('abc'), 8)"),
    HMAC_SHA256(
            "hmac_sha256(value, key)",
            "A keyed digest in hex: a pseudonym that cannot be found by hashing guesses. Pass the key as a parameter.",
            "left(hmac_sha256('abc', 'key'), 8)"),
    CRC32("crc32(value)", "The CRC-32, as a long.", "crc32('abc')"),
    MASK(
            "mask(text[, shown])",
            "With `*` for all characters but the last `shown`. Text that is no longer than that is masked whole.",
            "mask('4111111111111111', 4)"),
    TO_BASE64("to_base64(value)", "Text or bytes in base64.", "to_base64('abc')"),
    FROM_BASE64(
            "from_base64(text)",
            "The bytes that base64 stands for, in either alphabet and with any line breaks.",
            "cast(from_base64('YWJj') as string)"),
    TO_HEX("to_hex(value)", "Text or bytes in hex.", "to_hex('abc')"),
    FROM_HEX("from_hex(text)", "The bytes that hex stands for.", "cast(from_hex('616263') as string)"),
    URL_ENCODE("url_encode(text)", "Encoded for a URL's query.", "url_encode('a b&é')"),
    URL_DECODE("url_decode(text)", "Decoded from a URL's query.", "url_decode('a+b%26%C3%A9')");

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Manual manual;

    EncodingFunctions(String signature, String description, String example) {
        manual = new Manual(signature, description, example);
    }

    @Override
    public Manual manual() {
        return manual;
    }

    @Override
    public Term plan(Arguments arguments) {
        return switch (this) {
            case MD5 -> digest(arguments, "MD5");
            case SHA1 -> digest(arguments, "SHA-1");
            case SHA256 -> digest(arguments, "SHA-256");
            case SHA512 -> digest(arguments, "SHA-512");
            case HMAC_SHA256 -> hmac(arguments);
            case CRC32 ->
                ofBytes(arguments, Types.LONG, bytes -> {
                    java.util.zip.CRC32 checksum = new java.util.zip.CRC32();
                    checksum.update(bytes);
                    return checksum.getValue();
                });
            case MASK ->
                Computed.byValue(
                        Types.STRING,
                        List.of(arguments.text(0), arguments.whole(1, 0)),
                        values -> mask((String) values[0], (Long) values[1]));
            case TO_BASE64 -> ofBytes(arguments, Types.STRING, Base64.getEncoder()::encodeToString);
            case FROM_BASE64 ->
                decode(
                        arguments,
                        "base64",
                        text -> Base64.getDecoder()
                                .decode(text.replace('-', '+')
                                        .replace('_', '/')
                                        .replace("\r", "")
                                        .replace("\n", "")));
            case TO_HEX -> ofBytes(arguments, Types.STRING, HexFormat.of()::formatHex);
            case FROM_HEX -> decode(arguments, "hex", HexFormat.of()::parseHex);
            case URL_ENCODE ->
                Computed.byValue(
                        Types.STRING, arguments.texts(), values -> URLEncoder.encode((String) values[0], UTF_8));
            // Decoding to bytes first refuses escapes that are not UTF-8, which the decoder would replace.
            case URL_DECODE ->
                Casts.exact(
                        decode(
                                arguments,
                                "URL encoding",
                                text -> URLDecoder.decode(new String(text.getBytes(UTF_8), ISO_8859_1), ISO_8859_1)
                                        .getBytes(ISO_8859_1)),
                        Types.STRING);
        };
    }

    /** Makes an object of the JDK's cryptography. */
    private interface Algorithm<T> {
        T create() throws GeneralSecurityException;
    }

    private static Term ofBytes(Arguments arguments, Schema type, Function<byte[], Object> function) {
        return Computed.byValue(type, List.of(arguments.bytes(0)), values -> function.apply((byte[]) values[0]));
    }

    private static Term digest(Arguments arguments, String name) {
        ThreadLocal<MessageDigest> digest = perThread(() -> MessageDigest.getInstance(name));
        return ofBytes(
                arguments,
                Types.STRING,
                bytes -> HexFormat.of().formatHex(digest.get().digest(bytes)));
    }

    private static Term hmac(Arguments arguments) {
        byte[] key = arguments.constant(1, Utf8::encode);
        if (key.length == 0) {
            throw arguments.error(1, "the key is empty.");
        }
        ThreadLocal<Mac> mac = perThread(() -> {
            Mac keyed = Mac.getInstance("HmacSHA256");
            keyed.init(new SecretKeySpec(key, keyed.getAlgorithm()));
            return keyed;
        });
        return ofBytes(
                arguments,
                Types.STRING,
                bytes -> HexFormat.of().formatHex(mac.get().doFinal(bytes)));
    }

    private static <T> ThreadLocal<T> perThread(Algorithm<T> algorithm) {
        return ThreadLocal.withInitial(() -> {
            try {
                return algorithm.create();
            } catch (GeneralSecurityException e) {
                throw new UsageException("This Java runtime lacks an algorithm: " + e.getMessage());
            }
        });
    }

    private static Term decode(Arguments arguments, String encoding, Function<String, byte[]> decoder) {
        return Computed.byValue(Types.BYTES, arguments.texts(), values -> {
            try {
                return decoder.apply((String) values[0]);
            } catch (IllegalArgumentException e) {
                throw new ValueException(
                        values[0], "is not valid " + encoding, "Mend the value, or guard the call with CASE.");
            }
        });
    }

    private static String mask(String text, long shown) {
        int length = text.codePointCount(0, text.length());
        int hidden = shown <= 0 || shown >= length ? length : length - (int) shown;
        return "*".repeat(hidden) + text.substring(text.offsetByCodePoints(0, hidden));
    }
}
