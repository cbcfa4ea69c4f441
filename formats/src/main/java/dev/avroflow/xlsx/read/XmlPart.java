package dev.avroflow.xlsx.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.BOMInputStream;

/** One XML file of a workbook, read element by element in bounded memory. Damage is an {@code IOException}. */
final class XmlPart implements Closeable {
    /** The parser holds a whole tag or comment, and a cell's text may be escaped throughout. */
    private static final int LONGEST_TOKEN = 1 << 20;

    private static final int DEEPEST = 100;

    private final ZipEntry entry;
    private final Bounded in;
    private final XMLStreamReader xml;
    private int depth;

    /** Opens a part, which may inflate to so many bytes. */
    XmlPart(ZipFile zip, String path, long largest) throws IOException {
        // The names of parts ignore letter case.
        entry = zip.stream()
                .filter(any -> any.getName().equalsIgnoreCase(path))
                .findFirst()
                .orElseThrow(() -> new IOException("it has no part " + path));
        if (entry.getSize() > largest) {
            throw new IOException(path + " inflates to more than " + largest + " bytes");
        }
        in = new Bounded(zip.getInputStream(entry));
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        // Without a DTD, all that these limits could count is a large sheet's ampersands.
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/totalEntitySizeLimit", "0");
        factory.setProperty("http://www.oracle.com/xml/jaxp/properties/maxGeneralEntitySizeLimit", "0");
        try {
            // Decoded here, since the parser would print its complaint about a malformed byte.
            xml = factory.createXMLStreamReader(new InputStreamReader(
                    BOMInputStream.builder().setInputStream(in).get(), UTF_8.newDecoder()));
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
    }

    /** How many elements are open, counting the current one. */
    int depth() {
        return depth;
    }

    /** Moves to the next element within the one at the depth, however deep. Returns false once that one has ended. */
    boolean nextWithin(int outer) throws IOException {
        while (depth >= outer) {
            int event = advance();
            if (event == XMLStreamConstants.START_ELEMENT) {
                return true;
            }
            if (event == XMLStreamConstants.END_DOCUMENT) {
                in.verify();
                depth = -1;
            }
        }
        return false;
    }

    /** Moves to the next element of that name, or to the end. */
    boolean next(String name) throws IOException {
        while (nextWithin(0)) {
            if (is(name)) {
                return true;
            }
        }
        return false;
    }

    boolean is(String name) {
        return xml.getLocalName().equals(name);
    }

    /** An attribute in any namespace; empty if there is none. */
    String attribute(String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }

    /** A whole number that an attribute holds. */
    int number(String name, int absent) throws IOException {
        String text = attribute(name);
        return text.isEmpty() ? absent : toNumber(text);
    }

    int toNumber(String text) throws IOException {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw malformed(e);
        }
    }

    /** Reads to the end of the current element, and returns its text. */
    String text() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int own = depth; depth >= own; ) {
            int event = advance();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                bounded(text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength()));
            }
        }
        return text.toString();
    }

    /** Reads a string, with its escapes, that may be made of runs in several fonts, leaving out the hints at its pronunciation. */
    String richText() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int own = depth; nextWithin(own); ) {
            if (is("t")) {
                bounded(text.append(text()));
            } else if (is("rPh")) {
                text();
            }
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void bounded(StringBuilder text) throws IOException {
        if (text.length() > LONGEST_TOKEN) {
            throw new IOException(entry.getName() + " has a text of more than " + LONGEST_TOKEN + " characters");
        }
    }

    private int advance() throws IOException {
        in.sinceEvent = 0;
        int event;
        try {
            event = xml.next();
        } catch (XMLStreamException e) {
            throw malformed(e);
        }
        depth += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
        if (depth > DEEPEST || event == XMLStreamConstants.DTD) {
            throw new IOException(entry.getName() + " has XML that no workbook has");
        }
        return event;
    }

    private IOException malformed(Exception cause) {
        return new IOException(
                entry.getName() + (in.isExcessive() ? " inflates beyond what a workbook needs" : " is malformed"),
                cause);
    }

    private final class Bounded extends CheckedInputStream {
        private long total;
        private long sinceEvent;

        Bounded(InputStream in) {
            super(in, new CRC32());
        }

        @Override
        public int read(byte[] into, int start, int count) throws IOException {
            int got = super.read(into, start, count);
            total += Math.max(0, got);
            sinceEvent += Math.max(0, got);
            if (isExcessive()) {
                throw new IOException();
            }
            return got;
        }

        boolean isExcessive() {
            return total > entry.getSize() || sinceEvent > LONGEST_TOKEN;
        }

        void verify() throws IOException {
            if (getChecksum().getValue() != entry.getCrc()) {
                throw new IOException("the checksum of " + entry.getName() + " does not match");
            }
        }
    }
}
