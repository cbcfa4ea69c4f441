package dev.avroflow.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://me:hunter2@db/shop | postgresql://me:***@db/shop
            mysql://me:p@ss/w#rd@db:3306/shop | mysql://me:***@db:3306/shop
            jdbc:postgresql://db:5432/shop?user=a@b&password=hunter2&ssl=true | jdbc:postgresql://db:5432/shop?user=a@b&password=***&ssl=true
            jdbc:sqlserver://db;user=me;Password={a;b};x=1 | jdbc:sqlserver://db;user=me;Password=***;x=1
            jdbc:oracle:thin:me/hunter2@db | jdbc:oracle:thin:me/***@db
            https://host/a.avro?X-Amz-Signature=abc&x=1 | https://host/a.avro?X-Amz-Signature=***&x=1
            http://host:8080/a@b.avro | http://host:8080/a@b.avro
            """)
    void masksCredentialsAndNothingElse(String location, String masked) {
        assertThat(Secrets.mask(location)).isEqualTo(masked);
        assertThat(new DataException("Cannot open " + location + " now").getMessage())
                .isEqualTo("Cannot open " + masked + " now");
    }
}
