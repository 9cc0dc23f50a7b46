package io.tidings.core.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.core.send.Codec;
import io.tidings.jobs.IJob;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Turns a job's arguments into text that any database keeps unchanged, and back. */
final class Arguments {
    /** Marks what the serializer wrote as something other than text. */
    private static final String BINARY = "base64:";

    private final Codec codec;
    private final Map<Class<?>, Type> declaredTypes = new ConcurrentHashMap<>();

    Arguments(Codec codec, List<JobDefinition> beans) {
        this.codec = codec;
        beans.forEach(job -> declaredTypes.put(job.bean(), job.argumentType()));
    }

    String write(Class<? extends IJob<?>> job, @Nullable Object arguments) {
        Type declared = declaredTypes.computeIfAbsent(job, Arguments::declaredType);
        if (declared.equals(Void.class)) {
            return "";
        }
        if (arguments == null) {
            throw new InvalidMessageException(
                    job.getName() + " takes a " + declared.getTypeName() + ", but the arguments are null.");
        }
        byte[] bytes = codec.write(arguments, declared);
        if (bytes.length > Limits.MAX_JOB_ARGUMENT_BYTES) {
            throw new InvalidMessageException(
                    "The arguments for " + job.getName() + " take " + bytes.length + " bytes; the limit is "
                            + Limits.MAX_JOB_ARGUMENT_BYTES + ". Store the data elsewhere, and pass its key.");
        }
        String text = new String(bytes, UTF_8);
        boolean plain = text.indexOf(0) < 0 && text.indexOf(0xFFFD) < 0 && !text.startsWith(BINARY);
        return plain ? text : BINARY + Base64.getEncoder().encodeToString(bytes);
    }

    /** @param stored the UTF-8 of what {@link #write} returned */
    @Nullable
    Object read(JobDefinition job, byte[] stored) {
        if (!job.takesArguments()) {
            return null;
        }
        int prefix = Math.min(BINARY.length(), stored.length);
        boolean binary = BINARY.equals(new String(stored, 0, prefix, UTF_8));
        return codec.read(
                binary ? Base64.getDecoder().decode(Arrays.copyOfRange(stored, prefix, stored.length)) : stored,
                job.argumentType());
    }

    /** For a job that only other nodes have as a bean. */
    private static Type declaredType(Class<?> job) {
        JavaType type = TypeFactory.createDefaultInstance()
                .constructType(job)
                .findSuperType(IJob.class)
                .containedTypeOrUnknown(0);
        return type.hasGenericTypes() ? type : type.getRawClass();
    }
}
