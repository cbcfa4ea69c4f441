package dev.avroflow.agreement;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Seeded expressions over the columns of {@link ExpressionAgreementTest}. Every operation has a column in it, since
 * PostgreSQL evaluates constants ahead of their guards. Where the dialects differ, {@code «ours¦theirs»} gives both.
 */
final class RandomExpressions {
    /** For each type, by its letter: columns, literals, and forms in which {@code #x} is an expression and {@code ?x} may be a literal. */
    private static final Map<Character, List<String>> COLUMNS = Map.of(
            'i',
            List.of("i1", "i2", "l1"),
            'n',
            List.of("n1", "n2", "n3"),
            'f',
            List.of("f1"),
            's',
            List.of("s1", "s2"),
            'b',
            List.of("b1"),
            'd',
            List.of("d1"),
            't',
            List.of("t1"));

    private static final Map<Character, List<String>> LITERALS = Map.of(
            'i', List.of("0", "1", "(-1)", "7", "2147483647", "9000000000"),
            'n', List.of("0.0", "1.5", "(-0.25)", "3", "123456789012.345678"),
            'f', List.of("0.5", "2", "0"),
            's', List.of("''", "'a'", "'ab'", "'é'", "' '"),
            'b', List.of("b1"),
            'd', List.of("date '2024-02-29'", "date '1999-12-31'"),
            't', List.of("timestamptz '2024-02-29 12:00:00.5'"));

    private static final List<String> COMMON = List.of(
            "coalesce(#@, ?@)",
            "case when #b then ?@ else #@ end",
            "case when #b then #@ when #b then ?@ end",
            "case #i when ?i then #@ when ?i then ?@ else ?@ end",
            "nullif(#@, #@)",
            "greatest(#@, ?@)",
            "least(#@, ?@, #@)");

    private static final Map<Character, List<String>> FORMS = Map.of(
            'i',
                    List.of(
                            "(#i + ?i)",
                            "(#i - ?i)",
                            "(#i * ?i)",
                            "(#i / ?i)",
                            "(#i % ?i)",
                            "(#i + ?i * i2 - i1)",
                            "(- #i)",
                            "abs(#i)",
                            "length(#s)",
                            "octet_length(#s)",
                            "strpos(#s, ?s)",
                            "(#d - ?d)",
                            "cast(#i as int)",
                            "cast(round(#n) as bigint)",
                            "ascii(#s)",
                            "cast(extract(year from #d) as bigint)",
                            "cast(extract(week from #t) as bigint)",
                            "cast(extract(dow from #d) as bigint)",
                            "cast(extract(quarter from #t) as bigint)",
                            "cast(extract(hour from #t) as bigint)",
                            "cast(extract(doy from #d) as bigint)"),
            'n',
                    List.of(
                            "(#n + ?n)",
                            "(#n - ?i)",
                            "(#n * ?n)",
                            "(#i * #n)",
                            "(#n % ?n)",
                            "(- #n)",
                            "abs(#n)",
                            "round(#n, 1)",
                            "round(#n, -1)",
                            "trunc(#n, 1)",
                            "floor(#n)",
                            "ceil(#n)",
                            "«(¦round(»«n1¦n1::numeric(99, 50)» / n2«)¦, 16)»",
                            "«(¦round(»«n3¦n3::numeric(99, 50)» / i2«)¦, 16)»",
                            "cast(round(#n, 2) as decimal(8, 2))"),
            'f',
                    List.of(
                            "(#f + ?f)",
                            "(#f * ?f)",
                            "(#f / ?f)",
                            "(#f - #n)",
                            "(#f + #i)",
                            "abs(#f)",
                            "sqrt(#f)",
                            "floor(#f)",
                            "cast(#n as double precision)"),
            's',
                    List.of(
                            "(#s || ?s)",
                            "(#s || #i)",
                            "upper(#s)",
                            "lower(#s)",
                            "trim(#s)",
                            "ltrim(#s, ?s)",
                            "rtrim(#s, ?s)",
                            "substring(#s, i2, 3)",
                            "substring(#s from 2 for i2)",
                            "left(#s, i2)",
                            "right(#s, i2)",
                            "replace(#s, ?s, ?s)",
                            "lpad(#s, i2, ?s)",
                            "rpad(#s, i2)",
                            "split_part(#s, ?s, i2)",
                            "reverse(#s)",
                            "repeat(#s, i2)",
                            "translate(#s, ?s, ?s)",
                            "concat(#s, ?s, #i)",
                            "concat_ws(#s, ?s, #s)",
                            "md5(#s)",
                            "cast(n1 as text)",
                            "cast(#d as text)",
                            "regexp_replace(#s, '([ab]+) ', '<\\1>'«¦, 'g'»)"),
            'b',
                    List.of(
                            "(#b and #b)",
                            "(#b or #b)",
                            "(not #b)",
                            "(#b or #b and not #b)",
                            "(#b is not true)",
                            "(#i < ?i)",
                            "(#i = ?n)",
                            "(#n >= ?n)",
                            "(#n <> ?i)",
                            "(#f > ?f)",
                            "(#s <= ?s)",
                            "(#s = ?s)",
                            "(#d > ?d)",
                            "(#t < ?t)",
                            "(#t >= #d)",
                            "(#t > '2001-01-01')",
                            "(#i is null)",
                            "(#s is distinct from ?s)",
                            "(#n is not distinct from ?n)",
                            "(#i between ?i and ?i)",
                            "(#n not between ?n and ?n)",
                            "(#i in (0, 1, 7, -1))",
                            "(#s not in ('a', null))",
                            "(#n in (1.5, 0, 3, -0.25, null))",
                            "(#s like 'a%')",
                            "(#s like '%b_%')",
                            "(#s not like '%é')",
                            "(#s ilike '%A%')",
                            "(#s like #s)",
                            "starts_with(#s, ?s)",
                            "regexp_like(#s, '^a|b$')"),
            'd', List.of("(#d + i2)", "(#d - i2)", "cast(#t as date)"),
            't',
                    List.of(
                            "(#t + interval '1 month 2 hours')",
                            "(#t - interval '1 year 1 day')",
                            "date_trunc('week', #t)",
                            "date_trunc('quarter', #t)",
                            "date_trunc('minute', #t)",
                            "cast(#d as timestamptz)"));

    private final Random random;

    RandomExpressions(long seed) {
        random = new Random(seed);
    }

    static String ours(String expression) {
        return expression.replaceAll("«([^¦]*)¦[^»]*»", "$1");
    }

    static String theirs(String expression) {
        return expression.replaceAll("«[^¦]*¦([^»]*)»", "$1");
    }

    String next() {
        return of("iinnfssbbbdt".charAt(random.nextInt(12)), 1 + random.nextInt(4));
    }

    private String of(char type, int depth) {
        if (depth == 0) {
            return any(COLUMNS.get(type));
        }
        String form = random.nextInt(4) == 0 ? any(COMMON).replace('@', type) : any(FORMS.get(type));
        return Pattern.compile("[#?](.)").matcher(form).replaceAll(hole -> {
            char wanted = hole.group(1).charAt(0);
            boolean literal = hole.group().startsWith("?") && random.nextBoolean();
            return Matcher.quoteReplacement(literal ? any(LITERALS.get(wanted)) : of(wanted, random.nextInt(depth)));
        });
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
