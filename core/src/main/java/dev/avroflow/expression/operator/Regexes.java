package dev.avroflow.expression.operator;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.avroflow.expression.type.Mistake;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles users' regular expressions with RE2/J, whose matching takes time linear in the text. */
public final class Regexes {
    /** The most characters of a pattern, with its counted repetitions written out. */
    static final int LONGEST = 5_000;

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\{(?:\\d+,)?(\\d{1,4}),?\\}|\\\\[xp]\\{\\w*\\}|\\\\.|\\[\\^?\\]?(?:\\\\.|[^\\]])*\\]|.");

    private Regexes() {}

    public static Pattern compile(String pattern) {
        if (pattern.length() > LONGEST || writtenOut(pattern) > LONGEST) {
            throw new Mistake(
                    "with its repetitions written out, the pattern is longer than " + LONGEST + " characters.");
        }
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new Mistake("the pattern is not valid: " + e.getDescription() + " in " + e.getPattern()
                    + ". The syntax is RE2's, which has no look-around and no back-references.");
        }
    }

    /** RE2/J copies what a count repeats, so nested counts would exhaust the memory before it could object. */
    private static long writtenOut(String pattern) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        for (var token = TOKEN.matcher(pattern); size <= LONGEST && token.find(); ) {
            if (token.group(1) != null) {
                long repeated = last * Math.max(1, Integer.parseInt(token.group(1)));
                size += repeated - last;
                last = repeated;
            } else if (token.group().equals("(")) {
                groupStarts.push(size++);
            } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
                last = size - groupStarts.pop();
            } else {
                size++;
                last = 1;
            }
        }
        return size;
    }
}
