package io.tidings;

/** The headers that Tidings reads and writes. Senders cannot set one whose name starts with {@value #PREFIX}. */
public final class MessageHeaders {
    public static final String PREFIX = "message.";

    public static final String ID = "message.id";
    public static final String TYPE = "message.type";
    public static final String CONTENT_TYPE = "content-type";
    public static final String CORRELATION_ID = "message.correlation_id";
    public static final String PARTITION_KEY = "message.partition_key";

    /** One digit, highest first. Absent means {@value SendOptions#NORMAL_PRIORITY}. */
    public static final String PRIORITY = "message.priority";

    /** The ISO-8601 instant after which the message is parked instead of handled. */
    public static final String DEADLINE = "message.deadline";

    /** On a request: the topic that takes the reply. */
    public static final String REPLY_TO = "message.reply_to";

    /** On a reply: the id of the request. */
    public static final String IN_REPLY_TO = "message.in_reply_to";

    /** On a reply: why the request failed. */
    public static final String REPLY_ERROR = "message.reply_error";

    /** How many attempts have failed. */
    public static final String ATTEMPTS = "message.attempts";

    /** How many deliveries found no handler. */
    public static final String UNMATCHED = "message.unmatched";

    /** Present once a message is suspected of killing its consumer, and so runs by itself. */
    public static final String ISOLATED = "message.isolated";

    public static final String DEAD_LETTER_REASON = "message.dead_letter.reason";
    public static final String DEAD_LETTER_STACK_TRACE = "message.dead_letter.stack_trace";

    /** The ISO-8601 instant at which the message was parked. */
    public static final String DEAD_LETTER_TIME = "message.dead_letter.time";

    private MessageHeaders() {}
}
