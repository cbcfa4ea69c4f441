package dev.avroflow.expression.type;

/** An expression cannot be planned. The compiler adds the place to the message. */
public final class Mistake extends RuntimeException {
    public Mistake(String message) {
        super(message, null, false, false);
    }
}
