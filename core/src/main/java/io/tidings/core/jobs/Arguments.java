package io.tidings.core.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.core.send.Codec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a job's arguments into text that any database keeps unchanged, and back. */
final class Arguments {
    /** Marks what the serializer wrote as something other than text. */
    private static final String BINARY = "base64:";

    private final Codec codec;
    private final JobTypes types;

    Arguments(Codec codec, JobTypes types) {
        this.codec = codec;
        this.types = types;
    }

    String write(String typeName, @Nullable Object arguments) {
        JobDefinition job = types.type(typeName).map(JobType::definition).orElse(null);
        if (arguments == null) {
            if (job != null && job.takesArguments()) {
                throw new InvalidMessageException("The job '" + typeName + "' takes a "
                        + job.argumentType().getTypeName() + ", but its arguments are null.");
            }
            return "";
        }
        byte[] bytes = codec.write(arguments);
        if (bytes.length > Limits.MAX_JOB_ARGUMENT_BYTES) {
            throw new InvalidMessageException(
                    "The arguments of the job '" + typeName + "' take " + bytes.length + " bytes; the limit is "
                            + Limits.MAX_JOB_ARGUMENT_BYTES + ". Store the data elsewhere, and pass its key.");
        }
        if (job != null) {
            checkSubtype(typeName, arguments, bytes, job.argumentType());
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

    /** Arguments are read as the type that the job declares, which would silently strip a subclass of what it adds. */
    private void checkSubtype(String typeName, Object arguments, byte[] bytes, Type declared) {
        Type raw = declared instanceof ParameterizedType generic ? generic.getRawType() : declared;
        if (raw.equals(arguments.getClass()) || arguments instanceof Collection || arguments instanceof Map) {
            return;
        }
        Class<?> read = codec.read(bytes, declared).getClass();
        if (!read.isInstance(arguments) || (read != arguments.getClass() && !read.isEnum())) {
            throw new InvalidMessageException("The arguments of the job '" + typeName + "' are a "
                    + arguments.getClass().getName() + ", but would reach it as a " + read.getName()
                    + ". Pass the type that the job declares.");
        }
    }
}
