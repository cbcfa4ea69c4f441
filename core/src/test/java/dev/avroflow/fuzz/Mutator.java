package dev.avroflow.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.avroflow.bytes.Bytes;
import dev.avroflow.bytes.Varints;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded changes to bytes, to the numbers among them, and to text by its tokens. */
public final class Mutator {
    private static final long[] EDGES = {
        0,
        1,
        -1,
        2,
        63,
        64,
        127,
        128,
        255,
        256,
        32_767,
        65_536,
        1 << 20,
        1_999_999,
        1 << 28,
        (1 << 30) - 1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 31,
        1L << 32,
        1L << 53,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final byte[] SIGNS = "\0\1\t\n\r \"',.-:[]{}\\\177\200\277\303\355\364\376\377".getBytes(ISO_8859_1);

    private final SplittableRandom random;

    public Mutator(long seed) {
        random = new SplittableRandom(seed);
    }

    public int below(int bound) {
        return random.nextInt(Math.max(1, bound));
    }

    public boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** A neighbour of the number, or one at the edge of some range. */
    public long number(long original) {
        return (oneIn(3) ? original : EDGES[below(EDGES.length)]) + below(3) - 1;
    }

    /** A copy with a few bytes, runs, varints or words changed. */
    public byte[] bytes(byte[] original) {
        byte[] bytes = original;
        do {
            bytes = changeOnce(bytes);
        } while (oneIn(3));
        return bytes;
    }

    /** A copy with a few tokens, bracketed groups or lines changed, mostly for others of their kind. */
    public String text(String original, Vocabulary vocabulary) {
        List<String> tokens = new ArrayList<>(Vocabulary.tokens(original));
        List<Integer> literals = IntStream.range(0, tokens.size())
                .filter(at -> Vocabulary.isLiteral(tokens.get(at)))
                .boxed()
                .toList();
        // Text whose syntax is still sound gets past the parser, to the code behind it.
        boolean gently = !literals.isEmpty() && oneIn(3);
        do {
            if (gently) {
                int at = pick(literals);
                tokens.set(at, vocabulary.like(tokens.get(at), this));
            } else if (!tokens.isEmpty()) {
                changeOnce(tokens, vocabulary);
            }
        } while (oneIn(4));
        return String.join("", tokens);
    }

    /** Changed text as a file holds it, now and then with changed bytes too. */
    public byte[] file(String original, Vocabulary vocabulary) {
        return oneIn(6)
                ? bytes(original.getBytes(UTF_8))
                : text(original, vocabulary).getBytes(UTF_8);
    }

    private byte[] changeOnce(byte[] bytes) {
        int at = below(bytes.length);
        int end = Math.min(bytes.length, at + 1);
        int runEnd = Math.min(bytes.length, at + 1 + below(16));
        Bytes other = new Bytes();
        switch (below(10)) {
            case 0, 1 -> other.put(at < end ? bytes[at] ^ (1 << below(8)) : 0);
            case 2 -> other.put(below(256));
            case 3 -> other.put(SIGNS[below(SIGNS.length)]);
            case 4, 5 -> Varints.write(other, number(at < end ? bytes[at] / 2 : 0));
            case 6 -> {
                other.put(ByteBuffer.allocate(4)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt((int) number(0))
                        .array());
                end = Math.min(bytes.length, at + 4);
            }
            case 7 -> end = oneIn(4) ? bytes.length : runEnd;
            case 8 -> {
                other.put(bytes, at, runEnd - at);
                at = below(bytes.length);
                end = at;
            }
            default -> {
                other.put(SIGNS[below(SIGNS.length)]);
                end = at;
            }
        }
        return new Bytes()
                .put(bytes, 0, at)
                .put(other)
                .put(bytes, end, bytes.length - end)
                .toArray();
    }

    private void changeOnce(List<String> tokens, Vocabulary vocabulary) {
        int at = below(tokens.size());
        switch (below(14)) {
            case 0 -> tokens.remove(at);
            case 1 -> tokens.add(at, vocabulary.any(this));
            case 2 -> Collections.swap(tokens, at, below(tokens.size()));
            case 3 -> {
                // Many copies of an opening bracket or an operator nest deeply.
                String run = String.join("", tokens.subList(at, Math.min(tokens.size(), at + 1 + below(4))));
                tokens.add(at, run.repeat(oneIn(40) ? Math.max(1, 6_000 / (run.length() + 1)) : 1 + below(3)));
            }
            case 4, 5 -> replace(tokens, at, Vocabulary.groupEnd(tokens, at), vocabulary.group(this));
            case 6 -> {
                int start = tokens.subList(0, at).lastIndexOf("\n") + 1;
                int length = tokens.subList(start, tokens.size()).indexOf("\n") + 1;
                replace(tokens, start, oneIn(2) ? start : start + length, oneIn(3) ? "" : vocabulary.line(this));
            }
            default -> {
                int value = at;
                for (int tries = 0; tries < 3 && !Vocabulary.isValue(tokens.get(value)); tries++) {
                    value = below(tokens.size());
                }
                tokens.set(value, vocabulary.like(tokens.get(value), this));
            }
        }
    }

    private static void replace(List<String> tokens, int start, int end, String text) {
        tokens.subList(start, end).clear();
        tokens.add(start, text);
    }
}
