package dev.avroflow.batch;

import dev.avroflow.batch.FieldActions.Link;
import dev.avroflow.error.ValueException;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** The class that {@link FieldActions} copies. It is written out link by link so that each has its own call site. */
final class FieldChain implements ValueAction<Object> {
    static final int LENGTH = 8;

    private static final List<Link> LINKS = links();
    private static final int COUNT = LINKS.size();
    private static final Link A = link(0);
    private static final Link B = link(1);
    private static final Link C = link(2);
    private static final Link D = link(3);
    private static final Link E = link(4);
    private static final Link F = link(5);
    private static final Link G = link(6);
    private static final Link H = link(7);

    @Override
    public void run(Object context, Vector vector, int row) {

        Link running = A;
        try {
            if (COUNT > 0) {
                A.action().run(context, A.operand(vector), row);
            }
            if (COUNT > 1) {
                running = B;
                B.action().run(context, B.operand(vector), row);
            }
            if (COUNT > 2) {
                running = C;
                C.action().run(context, C.operand(vector), row);
            }
            if (COUNT > 3) {
                running = D;
                D.action().run(context, D.operand(vector), row);
            }
            if (COUNT > 4) {
                running = E;
                E.action().run(context, E.operand(vector), row);
            }
            if (COUNT > 5) {
                running = F;
                F.action().run(context, F.operand(vector), row);
            }
            if (COUNT > 6) {
                running = G;
                G.action().run(context, G.operand(vector), row);
            }
            if (COUNT > 7) {
                running = H;
                H.action().run(context, H.operand(vector), row);
            }
        } catch (ValueException refusal) {
            throw running.locate(refusal);
        }
    }

    private static Link link(int index) {
        return index < COUNT ? LINKS.get(index) : new Link(-1, null, new Deferred<>());
    }

    @SuppressWarnings("unchecked")
    private static List<Link> links() {
        try {
            return MethodHandles.classData(
                    MethodHandles.lookup(), java.lang.constant.ConstantDescs.DEFAULT_NAME, List.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read a FieldChain's links", e);
        }
    }
}
