package io.tidings.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Maps names to those that a broker takes, without collisions. Parts are joined with {@code --}. If the broker cannot
 * take the result, or it could be split in another way, it becomes a readable stem, {@code ---} and a 96-bit digest.
 *
 * @param acceptable what the broker takes; at least lower-case letters and digits with hyphens between them
 * @param maxLength the most UTF-8 bytes in a name, at least 32
 */
public record NameMapping(Pattern acceptable, int maxLength) {
    private static final String SEPARATOR = "--";
    private static final String DIGEST_MARK = "---";
    private static final int DIGEST_BYTES = 12;

    public String map(String... parts) {
        String joined = String.join(SEPARATOR, parts);
        if (Stream.of(parts).allMatch(NameMapping::isUnambiguous)
                && acceptable.matcher(joined).matches()
                && joined.getBytes(UTF_8).length <= maxLength) {
            return joined;
        }
        String stem = joined.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        int room = maxLength - DIGEST_MARK.length() - 2 * DIGEST_BYTES;
        stem = stem.substring(0, Math.min(stem.length(), room)).replaceAll("^-|-$", "");
        return (stem.isEmpty() ? "x" : stem) + DIGEST_MARK + digest(parts);
    }

    /** The parts of a mapped name, unless it holds a digest. */
    public Optional<List<String>> parts(String mapped) {
        return mapped.contains(DIGEST_MARK) ? Optional.empty() : Optional.of(List.of(mapped.split(SEPARATOR, -1)));
    }

    /** Returns 24 hexadecimal digits that stand for these texts in this order. */
    public static String digest(String... parts) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            for (String part : parts) {
                sha.update((part.length() + ":" + part).getBytes(UTF_8));
            }
            return HexFormat.of().formatHex(sha.digest(), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    }

    private static boolean isUnambiguous(String part) {
        return !part.isEmpty() && !part.contains(SEPARATOR) && !part.startsWith("-") && !part.endsWith("-");
    }
}
