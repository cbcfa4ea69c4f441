package dev.avroflow.cloud.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.testing.http.MockHttpTransport;
import com.google.api.client.testing.http.MockLowLevelHttpRequest;
import com.google.api.client.testing.http.MockLowLevelHttpResponse;
import com.google.api.services.storage.model.StorageObject;
import com.google.cloud.NoCredentials;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.contrib.nio.testing.LocalStorageHelper;
import com.google.cloud.storage.spi.v1.StorageRpc;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/**
 * Google's in-process fake with two of its gaps filled: it neither escapes a name in an upload's address nor honours
 * {@code ifGenerationMatch} on a download.
 */
final class GoogleFake {
    private GoogleFake() {}

    static Storage client() {
        StorageOptions options = LocalStorageHelper.customOptions(false);
        StorageRpc fake = (StorageRpc) options.getRpc();
        com.google.api.services.storage.Storage downloads = checkingGenerations(fake);
        StorageRpc mended = (StorageRpc) Proxy.newProxyInstance(
                GoogleFake.class.getClassLoader(), new Class<?>[] {StorageRpc.class}, (self, method, arguments) -> {
                    try {
                        return switch (method.getName()) {
                            case "getStorage" -> downloads;
                            case "open" -> escaped((String) method.invoke(fake, arguments));
                            default -> method.invoke(fake, arguments);
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return GcsClients.options(NoCredentials.getInstance())
                .setServiceRpcFactory(any -> mended)
                .build()
                .getService();
    }

    private static String escaped(String address) {
        int name = address.indexOf("/o/") + "/o/".length();
        return address.substring(0, name)
                + URLEncoder.encode(address.substring(name), UTF_8).replace("+", "%20");
    }

    private static com.google.api.services.storage.Storage checkingGenerations(StorageRpc fake) {
        MockHttpTransport own =
                (MockHttpTransport) fake.getStorage().getRequestFactory().getTransport();
        MockHttpTransport checking = new MockHttpTransport() {
            @Override
            public LowLevelHttpRequest buildRequest(String method, String address) throws IOException {
                GenericUrl url = new GenericUrl(address);
                Object wanted = url.getFirst("ifGenerationMatch");
                List<String> path = url.getPathParts();
                StorageObject object = fake.get(
                        new StorageObject().setBucket(path.get(path.size() - 3)).setName(path.get(path.size() - 1)),
                        Map.of());
                return wanted != null && object != null && !wanted.equals(String.valueOf(object.getGeneration()))
                        ? new MockLowLevelHttpRequest(address)
                                .setResponse(new MockLowLevelHttpResponse().setStatusCode(412))
                        : own.buildRequest(method, address);
            }
        };
        return new com.google.api.services.storage.Storage.Builder(checking, new GsonFactory(), null)
                .setApplicationName("test")
                .build();
    }
}
