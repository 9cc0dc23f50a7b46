package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Carries the SDK's management requests with the JDK alone, so that an application needs no Netty. It also puts back
 * the scheme and port, which the SDK drops.
 */
final class ManagementHttpClient implements HttpClient {
    private static final int CONNECT_MILLIS = 5_000;

    private final ServiceBusSettings settings;
    private final BrokerClock clock;

    ManagementHttpClient(ServiceBusSettings settings, BrokerClock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return Mono.fromCallable(() -> exchange(request));
    }

    private HttpResponse exchange(HttpRequest request) throws IOException {
        HttpURLConnection http = (HttpURLConnection) settings.managementEndpoint()
                .resolve(request.getUrl().getFile())
                .toURL()
                .openConnection();
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setReadTimeout((int) Math.min(settings.timeout().toMillis(), Integer.MAX_VALUE));
        http.setInstanceFollowRedirects(false);
        http.setRequestMethod(request.getHttpMethod().name());
        request.getHeaders().forEach(header -> http.setRequestProperty(header.getName(), header.getValue()));
        long asked = System.currentTimeMillis();
        if (request.getBodyAsBinaryData() != null) {
            http.setDoOutput(true);
            try (OutputStream out = http.getOutputStream()) {
                request.getBodyAsBinaryData().writeTo(out);
            }
        }
        int status = http.getResponseCode();
        clock.observe(asked, http.getDate(), System.currentTimeMillis());
        HttpHeaders headers = new HttpHeaders().set(HttpHeaderName.CONTENT_TYPE, http.getContentType());
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            return new Response(request, status, headers, in == null ? new byte[0] : in.readAllBytes());
        }
    }

    private static final class Response extends HttpResponse {
        private final int status;
        private final HttpHeaders headers;
        private final byte[] body;

        Response(HttpRequest request, int status, HttpHeaders headers, byte[] body) {
            super(request);
            this.status = status;
            this.headers = headers;
            this.body = body;
        }

        @Override
        public int getStatusCode() {
            return status;
        }

        @Override
        @Deprecated
        public String getHeaderValue(String name) {
            return headers.getValue(HttpHeaderName.fromString(name));
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public Flux<ByteBuffer> getBody() {
            return Flux.just(ByteBuffer.wrap(body));
        }

        @Override
        public Mono<byte[]> getBodyAsByteArray() {
            return Mono.just(body);
        }

        @Override
        public Mono<String> getBodyAsString() {
            return getBodyAsString(UTF_8);
        }

        @Override
        public Mono<String> getBodyAsString(Charset charset) {
            return Mono.just(new String(body, charset));
        }
    }
}
