package dev.avroflow.cloud.s3;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.SdkHttpResponse;

/** What S3 answers to a HEAD or a GET of an object. */
record Reply(SdkHttpResponse head, AbortableInputStream body) {
    Optional<String> header(String name) {
        return head.firstMatchingHeader(name);
    }

    long length() {
        return header("Content-Length").map(Long::parseLong).orElse(-1L);
    }

    Instant modified() {
        return header("Last-Modified")
                .map(time -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(time, Instant::from))
                .orElse(Instant.EPOCH);
    }
}
