package dev.avroflow.concurrent;

/** Carries work from a worker to the one thread that does everything in input order. */
public interface Outbox {
    /** For work that is on that thread already. */
    Outbox AT_ONCE = new Outbox() {
        @Override
        public void note(Runnable work) {
            work.run();
        }

        @Override
        public void send(Runnable work) {
            work.run();
        }
    };

    /** Queues light work, to be handed over with whatever is sent next. */
    void note(Runnable work);

    /** Hands over work that holds data. It waits while too much is waiting already. */
    void send(Runnable work);
}
