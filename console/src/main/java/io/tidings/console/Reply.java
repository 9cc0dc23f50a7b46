package io.tidings.console;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** @param fileName makes the browser save the content rather than show it */
record Reply(
        int status,
        String contentType,
        byte[] content,
        @Nullable String fileName) {
    /** Escapes, because a header may hold half of a surrogate pair, which UTF-8 cannot. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    static Reply json(Object value) {
        return new Reply(200, "application/json", JSON.writeValueAsBytes(value), null);
    }

    static Reply error(int status, String message) {
        return new Reply(status, "application/json", JSON.writeValueAsBytes(Map.of("error", message)), null);
    }

    void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        response.setContentType(contentType);
        response.setContentLength(content.length);
        if (fileName != null) {
            response.setHeader("Content-Disposition", "attachment; filename=" + fileName);
        }
        response.getOutputStream().write(content);
    }
}
