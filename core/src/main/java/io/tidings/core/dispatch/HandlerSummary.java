package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.RetryPolicy;
import java.lang.reflect.Type;

/**
 * How one handler listens to one source.
 *
 * @param retry the policy, with the handler's own number of attempts
 * @param exactlyOnce whether its effect commits together with its acknowledgement or inbox row
 */
public record HandlerSummary(
        String handler, Type messageType, Address.Source source, RetryPolicy retry, boolean exactlyOnce) {}
