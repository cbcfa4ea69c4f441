package dev.avroflow.xlsx.write;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The looks of our cells. A cell names its style by position. */
enum Style {
    GENERAL("General"),
    HEADER("@"),

    /** Text that stays text when someone edits its cell. */
    TEXT("@"),

    /** All digits, where General would turn to an exponent. */
    WHOLE("0"),
    DATE("yyyy\\-mm\\-dd"),
    TIME("hh:mm:ss"),
    TIME_MILLIS("hh:mm:ss.000"),
    TIMESTAMP("yyyy\\-mm\\-dd\\ hh:mm:ss"),
    TIMESTAMP_MILLIS("yyyy\\-mm\\-dd\\ hh:mm:ss.000");

    /** The most decimal places that a format may show. Their styles follow those above. */
    private static final int MOST_PLACES = 30;

    private static final int FIRST_CUSTOM_FORMAT = 164;
    private static final List<Style> ALL = List.of(values());

    private final String format;

    Style(String format) {
        this.format = format;
    }

    int position() {
        return ALL.indexOf(this);
    }

    /** The position of the style that shows so many decimal places. */
    static int withPlaces(int places) {
        return places == 0 ? WHOLE.position() : places > MOST_PLACES ? GENERAL.position() : ALL.size() + places - 1;
    }

    /** The content of the workbook's style sheet. */
    static String sheet() {
        List<String> formats = Stream.concat(
                        ALL.stream().map(style -> style.format),
                        IntStream.rangeClosed(1, MOST_PLACES).mapToObj(places -> "0." + "0".repeat(places)))
                .toList();
        Map<String, Integer> builtIn = Map.of("General", 0, "0", 1, "@", 49);
        StringBuilder custom = new StringBuilder();
        StringBuilder cells = new StringBuilder();
        for (int i = 0; i < formats.size(); i++) {
            int id = builtIn.getOrDefault(formats.get(i), FIRST_CUSTOM_FORMAT + i);
            if (id >= FIRST_CUSTOM_FORMAT) {
                custom.append("<numFmt numFmtId=\"" + id + "\" formatCode=\"" + formats.get(i) + "\"/>");
            }
            cells.append("<xf numFmtId=\"" + id + "\" fontId=\"" + (i == HEADER.position() ? 1 : 0)
                    + "\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\" applyFont=\"1\"/>");
        }
        String font = "<sz val=\"11\"/><name val=\"Calibri\"/></font>";
        return "<numFmts>" + custom + "</numFmts><fonts count=\"2\"><font>" + font + "<font><b/>" + font + "</fonts>"
                + "<fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill></fills>"
                + "<borders count=\"1\"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
                + "<cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>"
                + "<cellXfs count=\"" + formats.size() + "\">" + cells + "</cellXfs>"
                + "<cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles>";
    }
}
