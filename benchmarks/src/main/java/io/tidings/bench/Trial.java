package io.tidings.bench;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;

/** One contender's JVM. Its arguments are the contender's class, the seconds for each case, and the cases. */
public final class Trial {
    static final String RESULT = "result ";

    private Trial() {}

    public static void main(String[] arguments) {
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        try (IContender contender = Class.forName(arguments[0])
                .asSubclass(IContender.class)
                .getConstructor(Service.class)
                .newInstance(Service.fromEnvironment())) {
            Duration duration = Duration.ofSeconds(Long.parseLong(arguments[1]));
            for (String name : List.of(arguments).subList(2, arguments.length)) {
                System.out.println(RESULT + name + " " + Case.valueOf(name).measure(contender, duration));
            }
        } catch (Exception | Error e) {
            System.getLogger(Trial.class.getName()).log(Level.ERROR, "The trial failed.", e);
            System.exit(1);
        }
        System.exit(0); // some peers leave threads running
    }
}
