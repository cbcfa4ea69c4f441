package dev.avroflow.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileNamesTest {
    @ParameterizedTest
    @CsvSource({
        "s3://b/jobs/p.yaml, in.csv, s3://b/jobs/in.csv",
        "s3://b/jobs/p.yaml, ./a/../out/, s3://b/jobs/out/",
        "s3://b/jobs/p.yaml, .., s3://b/",
        "s3://b/jobs/p.yaml, ../../../c/..a, s3://b/c/..a",
        "hdfs:///p.yaml, ../a, hdfs:///a",
        "https://u:p@host/a/p.yaml?key=x/y, in.csv, https://u:p@host/a/in.csv",
        "https://host?p=a/b, in.csv, https://host/in.csv"
    })
    void aPathBesideAUrlStaysOnItsServer(String url, String path, String expected) {
        assertThat(FileNames.resolveInUrl(FileNames.folderOfUrl(url), path)).isEqualTo(expected);
    }
}
