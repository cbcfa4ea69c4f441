package dev.avroflow.cli;

import dev.avroflow.cli.tools.Tool;
import dev.avroflow.cli.tools.Unsupported;
import dev.avroflow.cli.tools.blocks.Cat;
import dev.avroflow.cli.tools.blocks.Concat;
import dev.avroflow.cli.tools.blocks.Count;
import dev.avroflow.cli.tools.blocks.GetMeta;
import dev.avroflow.cli.tools.blocks.GetSchema;
import dev.avroflow.cli.tools.blocks.Recodec;
import dev.avroflow.cli.tools.blocks.Repair;
import dev.avroflow.cli.tools.records.FragToJson;
import dev.avroflow.cli.tools.records.FromJson;
import dev.avroflow.cli.tools.records.FromText;
import dev.avroflow.cli.tools.records.JsonToFrag;
import dev.avroflow.cli.tools.records.RandomFile;
import dev.avroflow.cli.tools.records.ToJson;
import dev.avroflow.cli.tools.records.ToText;
import dev.avroflow.cli.tools.rpc.RpcProtocol;
import dev.avroflow.cli.tools.rpc.RpcReceive;
import dev.avroflow.cli.tools.rpc.RpcSend;
import dev.avroflow.cli.tools.schemas.Canonical;
import dev.avroflow.cli.tools.schemas.Compile;
import dev.avroflow.cli.tools.schemas.Fingerprint;
import dev.avroflow.cli.tools.schemas.Idl;
import dev.avroflow.cli.tools.schemas.IdlToSchemata;
import dev.avroflow.cli.tools.schemas.Induce;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of the commands of avro-tools. */
final class AvroTools {
    static final List<String> NAMES = List.of(
            "tojson",
            "fromjson",
            "getschema",
            "getmeta",
            "count",
            "cat",
            "concat",
            "recodec",
            "repair",
            "fragtojson",
            "jsontofrag",
            "fromtext",
            "totext",
            "random",
            "canonical",
            "fingerprint",
            "compile",
            "idl",
            "idl2schemata",
            "induce",
            "rpcsend",
            "rpcreceive",
            "rpcprotocol");

    private AvroTools() {}

    static @Nullable Tool create(String name) {
        return switch (name) {
            case "tojson" -> new ToJson();
            case "fromjson" -> new FromJson();
            case "getschema" -> new GetSchema();
            case "getmeta" -> new GetMeta();
            case "count" -> new Count();
            case "cat" -> new Cat();
            case "concat" -> new Concat();
            case "recodec" -> new Recodec();
            case "repair" -> new Repair();
            case "fragtojson" -> new FragToJson();
            case "jsontofrag" -> new JsonToFrag();
            case "fromtext" -> new FromText();
            case "totext" -> new ToText();
            case "random" -> new RandomFile();
            case "canonical" -> new Canonical();
            case "fingerprint" -> new Fingerprint();
            case "compile" -> new Compile();
            case "idl" -> new Idl();
            case "idl2schemata" -> new IdlToSchemata();
            case "induce" -> new Induce();
            case "rpcsend" -> new RpcSend();
            case "rpcreceive" -> new RpcReceive();
            case "rpcprotocol" -> new RpcProtocol();
            case "tether", "totrevni", "trevni_meta", "trevni_random", "trevni_tojson" -> new Unsupported(name);
            default -> null;
        };
    }
}
