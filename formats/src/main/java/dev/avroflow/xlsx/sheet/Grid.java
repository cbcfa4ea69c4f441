package dev.avroflow.xlsx.sheet;

/** The size of a sheet, and the names of its columns. */
public final class Grid {
    public static final int MOST_ROWS = 1 << 20;
    public static final int MOST_COLUMNS = 1 << 14;

    /** In UTF-16 units. */
    public static final int LONGEST_TEXT = 32_767;

    /** Excel opens no larger part of a workbook from a zip file that was written as a stream. */
    public static final long LARGEST_PART = 0xffff_fffeL;

    /** The program that our workbooks name. Any other program that saves them puts its own name there. */
    public static final String PROGRAM = "avroflow";

    private static final int LETTERS = 26;

    private Grid() {}

    /** A for 0, and AA for 26. */
    public static String columnName(int column) {
        return (column < LETTERS ? "" : columnName(column / LETTERS - 1)) + (char) ('A' + column % LETTERS);
    }

    /** The column of a reference such as B7, or -1 if it starts with no capital letter. */
    public static int columnOf(String reference) {
        int column = 0;
        for (int i = 0;
                i < reference.length()
                        && reference.charAt(i) >= 'A'
                        && reference.charAt(i) <= 'Z'
                        && column <= MOST_COLUMNS;
                i++) {
            column = column * LETTERS + reference.charAt(i) - 'A' + 1;
        }
        return column - 1;
    }
}
