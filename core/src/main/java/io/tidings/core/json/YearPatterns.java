package io.tidings.core.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/** Reads {@code yyyy} in a {@link JsonFormat} as the plain year. Strict parsing would take it for a year of an era, and want the era. */
final class YearPatterns extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;
    private static final Pattern QUOTED_OR_YEAR = Pattern.compile("'[^']*'|y");

    @Override
    public JsonFormat.@Nullable Value findFormat(MapperConfig<?> config, Annotated member) {
        JsonFormat.Value format = super.findFormat(config, member);
        if (format == null
                || !format.hasPattern()
                || !member.getRawType().getPackageName().equals("java.time")) {
            return format;
        }
        String pattern = format.getPattern();
        boolean hasEra = QUOTED_OR_YEAR.matcher(pattern).replaceAll("").contains("G");
        return hasEra
                ? format
                : format.withPattern(QUOTED_OR_YEAR
                        .matcher(pattern)
                        .replaceAll(part -> part.group().equals("y") ? "u" : Matcher.quoteReplacement(part.group())));
    }
}
