package dev.avroflow.files;

import dev.avroflow.schema.Schemas;
import dev.avroflow.testing.FormatContract;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Nested;

class CoreFormatsTest {
    /** Formats that hold Avro's own encoding, but no schema. */
    abstract static class Bare extends FormatContract {
        @Override
        protected boolean keepsSchema() {
            return false;
        }

        @Override
        protected boolean readsWithoutSchema() {
            return false;
        }

        @Override
        protected int randomSchemas() {
            return 25;
        }
    }

    /** Formats that spell values as people do. */
    abstract static class Plain extends FormatContract {
        @Override
        protected boolean keepsSchema() {
            return false;
        }

        @Override
        protected boolean keepsBranches() {
            return false;
        }
    }

    @Nested
    class Avro extends FormatContract {
        @Override
        protected String format() {
            return "avro";
        }

        @Override
        protected int randomSchemas() {
            return 20;
        }
    }

    @Nested
    class Datum extends Bare {
        @Override
        protected String format() {
            return "datum";
        }

        // A record that takes no bytes is refused.
        @Override
        protected boolean holds(Schema schema) {
            return schema.getFields().stream()
                    .map(Schema.Field::schema)
                    .anyMatch(type -> !Schemas.isNamed(type) && !type.equals(Schemas.NULL));
        }
    }

    @Nested
    class SingleObject extends Bare {
        @Override
        protected String format() {
            return "single-object";
        }
    }

    @Nested
    class AvroJson extends Bare {
        @Override
        protected String format() {
            return "avro-json";
        }
    }

    @Nested
    class JsonLines extends Plain {
        @Override
        protected String format() {
            return "jsonl";
        }
    }

    @Nested
    class JsonArray extends Plain {
        @Override
        protected String format() {
            return "json";
        }

        @Override
        protected boolean appends() {
            return false;
        }
    }

    @Nested
    class Csv extends Plain {
        @Override
        protected String format() {
            return "csv";
        }

        @Override
        protected int randomSchemas() {
            return 120;
        }
    }

    @Nested
    class Tsv extends Plain {
        @Override
        protected String format() {
            return "tsv";
        }
    }
}
