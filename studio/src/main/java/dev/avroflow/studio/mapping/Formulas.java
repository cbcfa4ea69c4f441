package dev.avroflow.studio.mapping;

import dev.avroflow.config.Setting;
import dev.avroflow.error.UsageException;
import dev.avroflow.expression.syntax.Parser;
import dev.avroflow.expression.syntax.Syntax;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks at expressions that may be unfinished. */
final class Formulas {
    private static final String PLACE = "line";

    private Formulas() {}

    static Setting setting(String text) {
        return Setting.of(text, PLACE);
    }

    static Optional<Syntax> parse(String text) {
        return attempt(() -> Parser.expression(setting(text)));
    }

    /** The result, unless the engine finds a mistake in what was written. */
    static <T> Optional<T> attempt(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (UsageException mistake) {
            return Optional.empty();
        }
    }

    /** Whether the text has a parameter in it, so that only the pipeline as a whole can judge it. */
    static boolean hasParameter(String text) {
        return text.contains("${");
    }

    /** The engine's message without its place, which the row stands for. */
    static String reason(UsageException mistake) {
        String message = String.valueOf(mistake.getMessage()).replaceFirst("^" + PLACE + "\\d*: ", "");
        return message.substring(0, 1).toUpperCase(Locale.ROOT) + message.substring(1);
    }

    /** The same text, at a place that {@link #numberIn} can find in a message. */
    static Setting numbered(String text, int number) {
        return Setting.of(text, PLACE + number);
    }

    static int numberIn(UsageException mistake) {
        Matcher place = Pattern.compile(PLACE + "(\\d+): ").matcher(String.valueOf(mistake.getMessage()));
        if (!place.lookingAt()) {
            throw mistake;
        }
        return Integer.parseInt(place.group(1));
    }

    static UsageException notDrawable(String what) {
        return new UsageException(
                what
                        + " cannot be drawn: it comes from a parameter, or is not written as the step expects. Edit it in the YAML.");
    }
}
