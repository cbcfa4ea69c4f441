package dev.avroflow.spark.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import scala.Tuple2;

class ContextRunTest {
    @Test
    void executorsGetTheEndpointButNoCredentials() {
        SparkConf conf = new SparkConf(false).set("spark.executorEnv.AWS_REGION", "chosen");
        ContextRun.passOnServers(
                Map.of(
                        "AWS_ENDPOINT_URL_S3",
                        "http://127.0.0.1:9000",
                        "AWS_ENDPOINT_URL",
                        "http://ann:hunter2@127.0.0.1",
                        "AWS_REGION",
                        "other",
                        "AWS_SECRET_ACCESS_KEY",
                        "hunter2"),
                conf);
        assertThat(conf.getAll())
                .containsExactlyInAnyOrder(
                        new Tuple2<>("spark.executorEnv.AWS_REGION", "chosen"),
                        new Tuple2<>("spark.executorEnv.AWS_ENDPOINT_URL_S3", "http://127.0.0.1:9000"));
    }
}
