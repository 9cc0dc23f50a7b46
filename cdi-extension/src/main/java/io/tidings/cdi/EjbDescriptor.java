package io.tidings.cdi;

import io.tidings.ConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** What ejb-jar.xml says about the calls to one session bean. No API tells, so the file is read. */
final class EjbDescriptor {
    private static final Logger LOG = System.getLogger(EjbDescriptor.class.getName());

    /**
     * @param value in upper case, such as {@code REQUIRESNEW}
     * @param forAllMethods whether the entry names {@code *} rather than the method
     */
    record Attribute(String value, boolean forAllMethods) {}

    private final Element root;
    private final String ejbName;

    private EjbDescriptor(Element root, String ejbName) {
        this.root = root;
        this.ejbName = ejbName;
    }

    /** The descriptor of the module that holds the bean's class, if it has one. */
    static Optional<EjbDescriptor> of(Class<?> beanClass, String ejbName) {
        String path = "/" + beanClass.getName().replace('.', '/') + ".class";
        return Optional.ofNullable(beanClass.getResource(path))
                .flatMap(classFile -> read(classFile, location(classFile.toString(), path), ejbName));
    }

    /** A war has one descriptor, also for the beans in its jars. */
    static String location(String classFile, String classPath) {
        long depth = classPath.chars().filter(character -> character == '/').count();
        String module = classFile.replaceFirst("(/[^/]*){" + depth + "}$", "/");
        int webInf = module.lastIndexOf("/WEB-INF/");
        if (webInf < 0) {
            return module + "META-INF/ejb-jar.xml";
        }
        String inWar = module.substring(0, webInf) + "/WEB-INF/ejb-jar.xml";
        return inWar.contains("!/") ? inWar : inWar.replaceFirst("^(ws)?jar:", "");
    }

    static EjbDescriptor parse(InputStream xml, String ejbName) {
        try {
            DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultNSInstance();
            parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            return new EjbDescriptor(parsers.newDocumentBuilder().parse(xml).getDocumentElement(), ejbName);
        } catch (IOException | ParserConfigurationException | SAXException e) {
            throw new ConfigurationException("The ejb-jar.xml of " + ejbName + " cannot be read: " + e.getMessage(), e);
        }
    }

    boolean voidsAnnotations() {
        return root.getAttribute("metadata-complete").strip().matches("true|1");
    }

    /** {@code BEAN} or {@code CONTAINER}. */
    Optional<String> transactionType() {
        return sessions()
                .flatMap(session -> texts(session, "transaction-type"))
                .map(type -> type.toUpperCase(Locale.ROOT))
                .findFirst();
    }

    /** The attribute in the entry that names the method most exactly. */
    Optional<Attribute> attributeOf(Method method) {
        return all(root, "container-transaction")
                .flatMap(transaction -> all(transaction, "method"))
                .filter(entry -> isOwn(entry) && names(entry, method))
                // Tidings calls a bean through a local view.
                .filter(entry -> texts(entry, "method-intf").allMatch("Local"::equals))
                .max(Comparator.comparing((Element entry) -> !isWildcard(entry))
                        .thenComparingLong(entry -> all(entry, "method-params").count())
                        .thenComparingLong(entry -> all(entry, "method-intf").count()))
                .flatMap(entry -> texts((Element) entry.getParentNode(), "trans-attribute")
                        .findFirst()
                        .map(value -> new Attribute(value.toUpperCase(Locale.ROOT), isWildcard(entry))));
    }

    boolean isAsynchronous(Method method) {
        return sessions().flatMap(session -> all(session, "async-method")).anyMatch(entry -> names(entry, method));
    }

    @SuppressWarnings("deprecation") // URI cannot resolve a path inside a jar
    private static Optional<EjbDescriptor> read(URL classFile, String location, String ejbName) {
        try {
            URLConnection connection = new URL(classFile, location).openConnection();
            connection.setUseCaches(false); // a cached jar would stay open after undeployment
            try (InputStream xml = connection.getInputStream()) {
                return Optional.of(parse(xml, ejbName));
            }
        } catch (IOException e) {
            // Each server's kind of URL has its own way to say that a file is missing.
            LOG.log(Level.DEBUG, () -> ejbName + " has no descriptor at " + location + ": " + e);
            return Optional.empty();
        }
    }

    private Stream<Element> sessions() {
        return all(root, "session").filter(this::isOwn);
    }

    private boolean isOwn(Element element) {
        return texts(element, "ejb-name").anyMatch(ejbName::equals);
    }

    private static boolean isWildcard(Element entry) {
        return texts(entry, "method-name").anyMatch("*"::equals);
    }

    private static boolean names(Element entry, Method method) {
        List<String> parameters = Stream.of(method.getParameterTypes())
                .map(type -> type.getTypeName().replace('$', '.'))
                .toList();
        return (isWildcard(entry) || texts(entry, "method-name").anyMatch(method.getName()::equals))
                && all(entry, "method-params")
                        .allMatch(listed -> texts(listed, "method-param")
                                .map(type -> type.replace('$', '.'))
                                .toList()
                                .equals(parameters));
    }

    private static Stream<String> texts(Element parent, String name) {
        return all(parent, name).map(element -> element.getTextContent().strip());
    }

    private static Stream<Element> all(Element parent, String name) {
        NodeList found = parent.getElementsByTagNameNS("*", name);
        return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i));
    }
}
