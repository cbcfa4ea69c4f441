package dev.avroflow.studio.explore;

import dev.avroflow.config.Endpoint;
import dev.avroflow.engine.Run;
import dev.avroflow.engine.RunContext;
import dev.avroflow.engine.RunSettings;
import dev.avroflow.error.AvroflowException;
import dev.avroflow.studio.server.Json;
import dev.avroflow.studio.workspace.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Loads the engine while the user is still on the way to the browser, so that the first page comes at once. */
public final class WarmUp {
    private static final int RECORDS = 200;

    private WarmUp() {}

    public static void start() {
        Thread thread = new Thread(WarmUp::rehearse, "avroflow-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void rehearse() {
        try (RunContext scratch = new RunContext(RunSettings.defaults())) {
            Workspace workspace = new Workspace(scratch.scratchFolder(), Map.of());
            workspace.save(
                    "a.jsonl",
                    "{\"n\":1,\"s\":\"x\",\"t\":\"2020-01-01T00:00:00Z\",\"l\":[{\"d\":1.5}]}\n".repeat(RECORDS),
                    null);
            String yaml = "{from: a.jsonl, steps: [filter: n > 0], to: [a.avro, {location: a.csv, steps: [drop: l]}]}";
            new Run(workspace.pipeline("a.yaml", yaml, Map.of()), workspace.settings()).execute();
            for (String name : List.of("a.avro", "a.csv")) {
                Endpoint source = workspace.endpoint(Json.MAPPER.valueToTree(name));
                Json.MAPPER.writeValueAsBytes(Description.of(source, workspace));
                Pager pager = new Pager(source, workspace);
                Json.MAPPER.writeValueAsBytes(pager.page(0, RECORDS).orElseThrow());
                pager.stop();
            }
            Json.MAPPER.writeValueAsBytes(Listing.of("", workspace));
        } catch (IOException | AvroflowException e) {
            // Without a temporary folder the first page is merely slower.
        }
    }
}
