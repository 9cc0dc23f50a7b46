package io.tidings.rabbitmq;

import io.tidings.Address;

/** A queue or an exchange, by the broker's name for it. */
record Target(boolean isQueue, String name) {
    static Target of(Address address) {
        return address instanceof Address.Source source
                ? queue(Names.queue(source))
                : exchange(Names.exchange((Address.Topic) address));
    }

    static Target queue(String name) {
        return new Target(true, name);
    }

    static Target exchange(String name) {
        return new Target(false, name);
    }

    Route route() {
        return isQueue ? new Route("", name) : new Route(name, "");
    }

    @Override
    public String toString() {
        return (isQueue ? "queue '" : "exchange '") + name + "'";
    }

    record Route(String exchange, String key) {}
}
