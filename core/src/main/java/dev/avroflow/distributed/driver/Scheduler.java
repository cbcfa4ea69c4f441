package dev.avroflow.distributed.driver;

import dev.avroflow.connector.FilePiece;
import dev.avroflow.distributed.Workers;
import dev.avroflow.distributed.task.Order;
import dev.avroflow.distributed.task.Positions;
import dev.avroflow.distributed.task.Result;
import dev.avroflow.distributed.task.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of a stage side by side, with the outcome of running them one after another.
 *
 * <p>A task depends a little on those before it: on where their reading of its file ended, on how many rows their limits let
 * through, and on how many records they refused. It is started on assumptions about these, and the results are checked in
 * order. One whose assumptions prove wrong is run again with the truth. So is one that fails, which makes its
 * message that of a run on one machine.
 */
final class Scheduler {
    /** While a limit is open, each wave is so many times the size of the one before. */
    private static final int GROWTH = 4;

    /** A result that counts, and the task whose output belongs to it. */
    record Accepted(Order.Share share, Result result, Workers.Wave wave, int task) {}

    private final Workers workers;
    private final long mostRejects;
    private final List<Long> recordsBefore = new ArrayList<>();
    private long rejected;

    Scheduler(Workers workers, long mostRejects) {
        this.workers = workers;
        this.mostRejects = mostRejects;
    }

    /**
     * Runs a task for each share, until the limits are satisfied.
     *
     * @param limits how many rows each of the stage's limits takes, by label
     * @param listener is given the results in order
     */
    void run(
            Workers.Work work,
            List<Order.Share> shares,
            Workers.@Nullable Exchange input,
            Map<Integer, Long> limits,
            Consumer<Accepted> listener) {
        new Sequence(work, shares, input, new HashMap<>(limits), listener).run();
    }

    /** For the pieces of the stages so far. */
    Positions positions() {
        return new Positions(List.copyOf(recordsBefore));
    }

    long rejected() {
        return rejected;
    }

    void addRejected(long count) {
        rejected += count;
    }

    /** The order of a stage's only task. */
    Order orderOf(Order.Share share) {
        return new Order(0, share, FilePiece.Place.START, Map.of(), rejected);
    }

    private final class Sequence {
        private final Workers.Work work;
        private final List<Order.Share> shares;
        private final Workers.@Nullable Exchange input;
        private final Map<Integer, Long> left;
        private final Consumer<Accepted> listener;
        private final int firstPiece = recordsBefore.size();

        /** Where the accepted tasks have come to in their last file. */
        private FilePiece.Place place = FilePiece.Place.START;

        private int next;
        private boolean satisfied;

        Sequence(
                Workers.Work work,
                List<Order.Share> shares,
                Workers.@Nullable Exchange input,
                Map<Integer, Long> left,
                Consumer<Accepted> listener) {
            this.work = work;
            this.shares = shares;
            this.input = input;
            this.left = left;
            this.listener = listener;
        }

        void run() {
            int width = 1;
            while (next < shares.size() && !satisfied) {
                boolean limited = left.values().stream().anyMatch(rows -> rows > 0);
                runWave(limited ? Math.min(shares.size(), next + width) : shares.size());
                width = Math.min(shares.size(), Math.max(workers.slots(), width * GROWTH));
            }
        }

        private void runWave(int end) {
            int first = next;
            List<Order> orders =
                    IntStream.range(first, end).mapToObj(this::order).toList();
            try (Workers.Wave wave =
                    workers.start(work, orders.stream().map(Wire::write).toList(), input, first)) {
                while (next < end && !satisfied) {
                    Order order = orders.get(next - first);
                    Result result = Wire.read(wave.result(next - first), Result.class);
                    if (!isAligned(order, result)) {
                        repeat();
                    } else if (result.failure == null && isWithinLimits(order, result)) {
                        accept(order, result, wave, next - first);
                    } else if (result.failure != null && next == first && !result.mayPass) {
                        throw result.failure;
                    } else {
                        break;
                    }
                }
            }
            // The rest of the wave is not worth waiting for: the run is about to fail, or a limit to close.
            if (next < end && !satisfied) {
                repeat();
            }
        }

        /** Runs the next task again, now that all before it is known. */
        private void repeat() {
            Order order = order(next);
            try (Workers.Wave wave = workers.start(work, List.of(Wire.write(order)), input, next)) {
                Result result = Wire.read(wave.result(0), Result.class);
                if (result.failure != null) {
                    throw result.failure;
                }
                accept(order, result, wave, 0);
            }
        }

        /** The order is exact for the next task only. */
        private Order order(int task) {
            Order.Share share = shares.get(task);
            FilePiece.Place before = FilePiece.Place.START;
            if (share.continues()) {
                before = task == next
                        ? place
                        : new FilePiece.Place(FilePiece.UNKNOWN, Positions.provisional(firstPiece + task), 0);
            }
            return new Order(task, share, before, Map.copyOf(left), rejected);
        }

        private boolean isAligned(Order order, Result result) {
            long began = result.reach.began();
            return !order.share().continues()
                    || began == FilePiece.UNKNOWN
                    || began == place.offset()
                    || Math.min(began, place.offset()) >= endOf(order);
        }

        private boolean isWithinLimits(Order order, Result result) {
            return result.rejected <= mostRejects - rejected
                    && left.entrySet().stream()
                            .allMatch(limit ->
                                    limit.getValue().equals(order.left().get(limit.getKey()))
                                            || result.used.getOrDefault(limit.getKey(), 0L) < limit.getValue());
        }

        private void accept(Order order, Result result, Workers.Wave wave, int task) {
            FilePiece.Place ended = result.reach.ended();
            recordsBefore.add(place.records());
            if (!order.share().continues()) {
                place = ended;
            } else if (result.reach.began() < endOf(order)) {
                place = new FilePiece.Place(
                        ended.offset(),
                        place.records() + (ended.records() - order.before().records()),
                        place.blocks() + ended.blocks() - order.before().blocks());
            }
            result.used.forEach((label, rows) -> left.merge(label, -rows, Long::sum));
            rejected += result.rejected;
            satisfied = result.satisfied;
            next++;
            listener.accept(new Accepted(order.share(), result, wave, task));
        }

        private static long endOf(Order order) {
            return order.share().ranges().get(0).end();
        }
    }
}
