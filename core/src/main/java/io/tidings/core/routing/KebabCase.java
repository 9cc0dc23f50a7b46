package io.tidings.core.routing;

import java.util.Locale;
import java.util.regex.Pattern;

/** Spells a Java name as destinations are spelt: {@code HTTPCallMade} becomes {@code http-call-made}. */
public final class KebabCase {
    private static final Pattern BOUNDARY =
            Pattern.compile("(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|[_ ]+");

    private KebabCase() {}

    public static String of(String name) {
        return BOUNDARY.matcher(name.strip()).replaceAll("-").toLowerCase(Locale.ROOT);
    }
}
