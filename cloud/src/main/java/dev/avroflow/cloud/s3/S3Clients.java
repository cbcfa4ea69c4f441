package dev.avroflow.cloud.s3;

import dev.avroflow.storage.transfer.RequestFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** Sets up the SDK's client from its usual variables, properties and profile. */
final class S3Clients {
    static final String CREDENTIALS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE";

    private static final int ATTEMPTS = 6;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

    /** By the property that names the endpoint, which unlike a variable may change within a process. */
    private static final Map<String, S3Client> CLIENTS = new HashMap<>();

    private S3Clients() {}

    static synchronized S3Client current() throws IOException {
        try {
            return CLIENTS.computeIfAbsent(System.getProperty("aws.endpointUrlS3", ""), endpoint -> create());
        } catch (SdkClientException | IllegalArgumentException | IllegalStateException | NullPointerException e) {
            throw new RequestFailedException("the AWS settings are not valid (" + e.getMessage()
                    + "). Check the AWS_ variables and ~/.aws/config; an endpoint looks like https://host:9000");
        }
    }

    private static S3Client create() {
        ProfileFile profiles = ProfileFile.defaultProfileFile();
        Map<String, String> profile = profiles.profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
                .map(found -> found.properties())
                .orElse(Map.of());
        // The SDK would ask the instance's metadata, which takes seconds to fail elsewhere. S3 itself knows the region.
        String region = SdkSystemSetting.AWS_REGION
                .getStringValue()
                .or(() -> Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION")))
                .filter(name -> !name.isBlank())
                .orElse(profile.getOrDefault("region", "us-east-1"));
        int attempts = SdkSystemSetting.AWS_MAX_ATTEMPTS
                .getStringValue()
                .or(() -> Optional.ofNullable(profile.get("max_attempts")))
                .map(Integer::parseInt)
                .orElse(ATTEMPTS);
        return S3Client.builder()
                .httpClient(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(10))
                        .socketTimeout(Duration.ofSeconds(60))
                        .build())
                .credentialsProvider(credentials())
                .region(Region.of(region))
                .crossRegionAccessEnabled(true)
                .endpointProvider(endpoints(profile.getOrDefault("s3.addressing_style", "auto")))
                // Every store knows Content-MD5, which the uploads carry, and many know no later kind of checksum.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(client -> client.defaultProfileFile(profiles)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(attempts)
                                .backoffStrategy(BackoffStrategy.exponentialDelayHalfJitter(
                                        Duration.ofMillis(100), LONGEST_WAIT))
                                .circuitBreakerEnabled(false)
                                .build()))
                .build();
    }

    /** A custom endpoint seldom has a host name for each bucket. */
    private static S3EndpointProvider endpoints(String style) {
        S3EndpointProvider usual = S3EndpointProvider.defaultProvider();
        return given -> usual.resolveEndpoint(
                style.equals("path") || (given.endpoint() != null && !style.equals("virtual"))
                        ? given.toBuilder().forcePathStyle(true).build()
                        : given);
    }

    private static AwsCredentialsProvider credentials() {
        AwsCredentialsProvider chain = DefaultCredentialsProvider.builder().build();
        return () -> {
            try {
                return chain.resolveCredentials();
            } catch (SdkClientException e) {
                throw new UncheckedIOException(
                        new RequestFailedException("no AWS credentials were found, or they have expired. Set "
                                + CREDENTIALS + ", or log in again. 'aws sts get-caller-identity' tests them"));
            }
        };
    }
}
