package dev.avroflow.cloud.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.awscore.endpoints.AwsEndpointAttribute;
import software.amazon.awssdk.awscore.endpoints.authscheme.SigV4AuthScheme;
import software.amazon.awssdk.endpoints.Endpoint;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Sends a HEAD or a GET with the SDK's endpoint rules, credentials and signer but without its client, which loads
 * more classes than all the rest of a run. Whatever does not succeed at once is left to that client, which retries,
 * finds the bucket's region and explains failures.
 */
final class QuickReads {
    private final S3Settings settings;

    private volatile @Nullable Signing signing;

    private record Signing(URI address, String service, String region) {}

    QuickReads(S3Settings settings, String bucket) {
        this.settings = settings;
        try {
            Endpoint endpoint = settings.endpointOf(bucket);
            if (endpoint.attribute(AwsEndpointAttribute.AUTH_SCHEMES).get(0) instanceof SigV4AuthScheme scheme) {
                signing = new Signing(endpoint.endpointUrl().toUri(), scheme.signingName(), scheme.signingRegion());
            }
        } catch (CompletionException notValid) {
            // The client says what is wrong with the settings.
        }
    }

    /** The answer, if it is the object or that there is none. */
    Optional<Reply> send(SdkHttpMethod method, String key, Map<String, String> headers) {
        Signing usable = signing;
        if (usable == null) {
            return Optional.empty();
        }
        try {
            HttpExecuteResponse response = settings.http
                    .prepareRequest(HttpExecuteRequest.builder()
                            .request(signed(usable, settings.credentials(), method, key, headers))
                            .build())
                    .call();
            Reply reply = new Reply(
                    response.httpResponse(), response.responseBody().orElseGet(AbortableInputStream::createEmpty));
            int status = reply.head().statusCode();
            if (status == 200 || status == 206 || (status == 404 && method == SdkHttpMethod.HEAD)) {
                return Optional.of(reply);
            }
            reply.body().close();
            if (status == 301 || status == 307 || status == 400) {
                // The bucket is in another region.
                signing = null;
            }
        } catch (IOException | UncheckedIOException failed) {
            // The client tries again.
        }
        return Optional.empty();
    }

    /** Signs a request that is never sent, so that another core loads the signer while the settings are read. */
    static SdkHttpRequest rehearse() {
        return signed(
                new Signing(URI.create("http://localhost"), "s3", "none"),
                AwsBasicCredentials.create("none", "none"),
                SdkHttpMethod.HEAD,
                "none",
                Map.of());
    }

    private static SdkHttpRequest signed(
            Signing usable, AwsCredentials credentials, SdkHttpMethod method, String key, Map<String, String> headers) {
        SdkHttpRequest.Builder request = SdkHttpRequest.builder()
                .method(method)
                .uri(usable.address())
                .encodedPath(usable.address().getRawPath().replaceFirst("/$", "") + "/"
                        + SdkHttpUtils.urlEncodeIgnoreSlashes(key));
        headers.forEach(request::putHeader);
        return AwsV4HttpSigner.create()
                .sign(sign -> sign.identity(credentials)
                        .request(request.build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, usable.service())
                        .putProperty(AwsV4HttpSigner.REGION_NAME, usable.region())
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false))
                .request();
    }
}
