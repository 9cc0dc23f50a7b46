package io.tidings.servicebus.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What a token allows. */
enum Access {
    NONE,
    SEND_LISTEN,
    MANAGE;

    static final String MANAGE_POLICY = "manage";
    static final String SEND_LISTEN_POLICY = "send-listen";

    private static final Pattern SIGNATURE =
            Pattern.compile("SharedAccessSignature sr=(.+)&sig=(.+)&se=(\\d+)&skn=(.+)");

    static String key(String policy) {
        return "secret-of-" + policy + "=";
    }

    static String signature(String policy, Instant expiry) {
        String signed = URLEncoder.encode(sign("namespace\n" + expiry.getEpochSecond(), key(policy)), UTF_8);
        return "SharedAccessSignature sr=namespace&sig=%s&se=%d&skn=%s"
                .formatted(signed, expiry.getEpochSecond(), policy);
    }

    static Access of(String token) {
        if (ServiceBusStandIn.BEARER_TOKEN.equals(token)) {
            return MANAGE;
        }
        Matcher parts = SIGNATURE.matcher(String.valueOf(token));
        if (!parts.matches()
                || !URLDecoder.decode(parts.group(2), UTF_8)
                        .equals(sign(parts.group(1) + "\n" + parts.group(3), key(parts.group(4))))) {
            return NONE;
        }
        return parts.group(4).equals(MANAGE_POLICY) ? MANAGE : SEND_LISTEN;
    }

    private static String sign(String text, String key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
