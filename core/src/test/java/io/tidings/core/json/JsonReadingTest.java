package io.tidings.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidings.InvalidMessageException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies as other programs write them. The inputs use ' for ". */
class JsonReadingTest {
    record Refund(String ref, int items, BigDecimal amount, Instant at) {}

    enum Size {
        SMALL,
        LARGE
    }

    record Mixed(
            String ref,
            Size size,
            boolean urgent,
            double ratio,
            byte level,
            LocalDate day,
            Duration span,
            Object extra) {}

    private static final Refund REFUND =
            new Refund("Ünï-7", 3, new BigDecimal("4.50"), Instant.parse("2025-11-02T18:05:00Z"));
    private static final JsonSerializer JSON = new JsonSerializer();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'ref':'Ünï-7','items':3,'amount':4.50,'at':'2025-11-02T18:05:00Z'}",
                "\uFEFF {'ref':'Ünï-7',\r\n 'items':3,\r\n 'amount':4.50, 'at':'2025-11-02T18:05:00Z'}\r\n",
                "{'note':{'a':[1]},'ref':'Ünï-7','items':3,'amount':4.50,'at':'2025-11-02T18:05:00Z','more':1}",
                "{'ref':'Ünï-7','items':3,'amount':4.50,'at':'2025-11-02T13:05:00.0000000-05:00'}",
                "{'Ref':'Ünï-7','ITEMS':3,'Amount':4.50,'At':'2025-11-02T18:05:00Z'}",
                "{'ref':'Ünï-7','items':'3','amount':'4.50','at':'2025-11-02T18:05:00Z'}",
                "{'ref':'Ünï-7','items':' 3 ','amount':' 4.50','at':' 2025-11-02T18:05:00Z '}"
            })
    void aBodyWithOneMeaningGivesTheCleanResult(String body) {
        assertThat(read(body, Refund.class)).isEqualTo(REFUND);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'items':1,'at':'02/11/2025'}          | field 'at'
            {'items':1,'at':'2025-11-02T18:05:00'} | field 'at'
            {'items':1,'at':'2025-02-30T18:05:00Z'}| field 'at'
            {'items':1,'at':1762106700000}         | field 'at'
            {'items':1,'at':'20251102'}            | field 'at'
            {'items':1,'at':''}                    | field 'at'
            {'items':3.5}                          | field 'items'
            {'items':'3.5'}                        | field 'items'
            {'items':8589934593}                   | field 'items'
            {'items':null}                         | field 'items'
            {'items':''}                           | field 'items'
            {'items':1,'amount':'4,50'}            | field 'amount'
            {'items':1,'amount':''}                | field 'amount'
            {'items':1,'amount':1e999999999}       | field 'amount'
            {'items':1,'items':2}                  | field 'items' twice
            {'items':1,'Items':2}                  | field 'Items' twice
            {'REF':null,'items':1,'ref':'R-1'}     | field 'ref' twice
            null                                   | null
            {'colour':'red'}                       | none of the fields [amount, at, items, ref]
            {}                                     | none of the fields
            []                                     | line 1, column
            'R-1'                                  | line 1, column
            ``                                     | end-of-input
            {'ref':'R-1','it                       | line 1, column 17
            {'items':1}{'items':2}                 | line 1, column 12
            """)
    void aBodyThatNeedsAGuessIsRefusedWithTheFieldOrPosition(String body, String reason) {
        assertRefused(body, Refund.class, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            size   | 1
            size   | 'MEDIUM'
            urgent | 2
            ratio  | 1e400
            level  | 200
            day    | 20251102
            day    | '2025-11-02T23:30:00Z'
            span   | 30
            """)
    void aValueThatDoesNotFitItsFieldIsRefused(String field, String value) {
        assertRefused("{'" + field + "':" + value + "}", Mixed.class, "field '" + field + "'");
    }

    static final class Account {
        String owner;
        Account parent;
        List<Refund> refunds;
        Map<String, Integer> limits;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'owner':'a','Owner':'b'}",
                "{'owner':'a','parent':{'owner':'p'},'OWNER':'b'}",
                "{'parent':{'owner':'a','Owner':'b'}}",
                "{'refunds':[{'ref':'a','Ref':'b'}]}"
            })
    void aFieldInTwoSpellingsIsRefusedAtAnyDepthOfAClass(String body) {
        assertRefused(body, Account.class, "twice");
    }

    @Test
    void theKeysOfAMapMayDifferInLetterCaseButNotRepeat() {
        record Limits(Map<String, Integer> limits) {}
        String body = "{'limits':{'limits':1,'Limits':2}}";

        assertThat(((Account) read(body, Account.class)).limits).isEqualTo(Map.of("limits", 1, "Limits", 2));
        assertThat(read(body, Limits.class)).isEqualTo(new Limits(Map.of("limits", 1, "Limits", 2)));
        assertRefused("{'limits':{'a':1,'a':2}}", Limits.class, "\"a\"");
    }

    @Test
    void aFieldInTwoSpellingsIsRefusedAlsoWhereAnAnnotationChangesHowARecordIsRead() {
        record Sum(int total, String note) {}
        record Bill(@JsonIgnoreProperties("note") Sum sum) {}

        assertThat(read("{'sum':{'total':1,'note':'x'}}", Bill.class)).isEqualTo(new Bill(new Sum(1, null)));
        assertRefused("{'sum':{'total':1,'Total':2}}", Bill.class, "twice");
    }

    public static class Basket {
        public Line line;

        @SuppressWarnings("ClassCanBeStatic") // users forget it too
        public class Line {
            public int count;
        }
    }

    @Test
    void aFieldOfAnInnerClassIsRead() {
        assertThat(((Basket) read("{'line':{'count':3}}", Basket.class)).line.count)
                .isEqualTo(3);
    }

    interface INamed {
        @JsonProperty("label")
        String name();
    }

    @Test
    void anAnnotationOnARecordsInterfaceCounts() {
        record Named(String name, int size) implements INamed {}

        assertThat(read("{'size':1,'label':'x'}", Named.class)).isEqualTo(new Named("x", 1));
    }

    @Test
    void aFieldThatAnOlderSenderLacksGetsItsDefault() {
        assertThat(read("{'ref':'R-1','size':'large'}", Mixed.class))
                .isEqualTo(new Mixed("R-1", Size.LARGE, false, 0, (byte) 0, null, null, null));
    }

    @Test
    void annotationsNameAliasesAndOtherTimeFormats() {
        record Legacy(
                @JsonAlias("when") @JsonFormat(shape = JsonFormat.Shape.NUMBER)
                Instant at) {}

        assertThat(read("{'when':60}", Legacy.class)).isEqualTo(new Legacy(Instant.ofEpochSecond(60)));
    }

    @Test
    void aBodyPastALimitIsRefusedWithAShortReason() {
        assertRefused("{'extra':" + "[".repeat(1_000_000), Mixed.class, "deeper than 200 levels");
        assertRefused("{'unknown':" + "[".repeat(1_000_000), Mixed.class, "deeper than 200 levels");
        assertRefused("{'amount':" + "9".repeat(1_000_000) + "}", Refund.class, "exceeds the maximum");
        assertRefused("{'amount':'" + "9".repeat(1_000_000) + "'}", Refund.class, "field 'amount'");
    }

    @Test
    void quickInstantsNeverDisagreeWithTheJdk() {
        Random random = new Random(11);
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            char[] text = Instant.ofEpochSecond(
                            random.nextLong(-62_167_219_200L, 253_402_300_799L),
                            random.nextLong(1_000)
                                    * List.of(0, 1, 1_000, 1_000_000, 999_999).get(i % 5))
                    .toString()
                    .toCharArray();
            assertThat(UtcInstants.parse(text, 0, text.length)).isEqualTo(Instant.parse(new String(text)));
            assertThat(UtcInstants.format(Instant.parse(new String(text)))).isEqualTo(new String(text));
            text[random.nextInt(text.length)] = "0123456789-:.TZ ".charAt(random.nextInt(16));
            Instant quick = UtcInstants.parse(text, 0, text.length);
            if (quick != null) {
                accepted++;
                assertThat(quick).isEqualTo(Instant.parse(new String(text)));
            }
        }
        assertThat(accepted).isBetween(1_000, 19_000);
    }

    private static void assertRefused(String body, Class<?> type, String reason) {
        assertThatThrownBy(() -> read(body, type))
                .isInstanceOf(InvalidMessageException.class)
                .hasMessageContaining(reason)
                .satisfies(e -> assertThat(e.getMessage()).hasSizeLessThan(1_000));
    }

    private static Object read(String body, Class<?> type) {
        return JSON.deserialize(body.replace('\'', '"').getBytes(UTF_8), type);
    }
}
