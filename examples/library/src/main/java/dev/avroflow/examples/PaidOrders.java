package dev.avroflow.examples;

import dev.avroflow.Pipeline;
import dev.avroflow.Record;
import dev.avroflow.Report;
import java.math.BigDecimal;

/** Writes the lines of paid orders from its first argument to its second, and takes some as Java records. */
public final class PaidOrders {
    record Line(long orderId, String sku, BigDecimal amount) {}

    private PaidOrders() {}

    public static void main(String[] args) {
        Pipeline lines = Pipeline.from(args[0])
                .where("status = 'PAID'")
                .select("id as order_id", "items[*].sku", "items[*].price * items[*].quantity as amount");

        Report report = lines.to(args[1]).option("mode", "replace").run();
        System.out.println(report.written() + " lines from " + report.read() + " orders");

        for (Record record : lines.limit(1).toList()) {
            System.out.println(record.as(Line.class));
        }
    }
}
