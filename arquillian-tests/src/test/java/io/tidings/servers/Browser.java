package io.tidings.servers;

import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.testing.services.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Pages redraw themselves, so every step looks its element up again until it succeeds. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        Path bin = Programs.bin("chromium");
        ChromeOptions options = new ChromeOptions()
                .setBinary(bin.resolve("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,960");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // Naming the driver keeps Selenium from downloading one.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(bin.resolve("chromedriver").toFile())
                        .build(),
                options);
    }

    void open(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    /** Presses the button with a text, inside what an XPath selects. */
    void press(String within, String button) {
        click(within + "//button[normalize-space()='" + button + "']");
    }

    void click(String xpath) {
        with(xpath, WebElement::click);
    }

    void type(String xpath, String text) {
        with(xpath, element -> element.sendKeys(text));
    }

    void awaitText(String xpath, String... parts) {
        with(xpath, element -> assertThat(element.getText()).contains(parts));
    }

    void awaitCount(String xpath, int count) {
        eventually()
                .untilAsserted(() -> assertThat(driver.findElements(By.xpath(xpath)))
                        .as(xpath)
                        .hasSize(count));
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Script errors, failed requests and breaches of the content security policy, since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Leaves a light and a dark picture in target/screenshots. */
    void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target/screenshots"));
        for (String scheme : List.of("dark", "light")) {
            driver.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
            Files.write(folder.resolve(name + "-" + scheme + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void with(String xpath, Consumer<WebElement> step) {
        eventually()
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> {
                    List<WebElement> found = driver.findElements(By.xpath(xpath));
                    assertThat(found)
                            .withFailMessage(
                                    () -> "No " + xpath + " in:\n" + evaluate("document.body.innerText") + errors())
                            .isNotEmpty();
                    step.accept(found.get(0));
                });
    }
}
