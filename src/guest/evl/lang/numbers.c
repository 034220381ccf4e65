#include "guest/evl/lang/numbers.h"

#include <float.h>

#include "guest/evl/lang/scenario.h"

/* A unit is `factor` times ten to the `exponent` milliseconds. The power of ten is applied to the
 * digits as written, so that 1.1s is exactly 1100. */
typedef struct {
    const char *name;
    int factor, exponent;
} Unit;

static const Unit units[] = {{"", 1, 0},  {"us", 1, -3}, {"ms", 1, 0},
                             {"s", 1, 3}, {"min", 6, 4}, {"h", 36, 5}};

/* Beyond this, any literal that fits in a file is 0 or Infinity. */
enum {
    LARGEST_EXPONENT = 100000000
};

typedef struct {
    EvStr text;
    size_t at;
    EvBuffer plain; /* What has been read, as strtod wants it. */
} Reader;

static char peek(const Reader *reader, size_t ahead)
{
    if (reader->at + ahead >= reader->text.size)
        return '\0';
    return reader->text.bytes[reader->at + ahead];
}

static bool accept(Reader *reader, const char *choices)
{
    bool found = peek(reader, 0) != '\0' && strchr(choices, peek(reader, 0)) != NULL;
    reader->at += found;
    return found;
}

/* Returns 16 for what is no digit. */
static int digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

/* Copies digits, which single underscores may separate, and returns how many there were. */
static size_t read_digits(Reader *reader, int base)
{
    for (size_t count = 0;; count++) {
        if (count > 0 && peek(reader, 0) == '_' && digit_value(peek(reader, 1)) < base)
            reader->at++;
        if (digit_value(peek(reader, 0)) >= base)
            return count;
        EV_PUSH(reader->plain, reader->text.bytes[reader->at]);
        reader->at++;
    }
}

static double read_whole_number(Reader *reader, int base)
{
    size_t from = reader->plain.count;
    read_digits(reader, base);
    long double number = 0;
    for (size_t i = from; i < reader->plain.count && number <= DBL_MAX; i++)
        number = number * base + digit_value(reader->plain.items[i]);
    reader->plain.count = from;
    return (double)number;
}

static long read_exponent(Reader *reader)
{
    bool has_sign = peek(reader, 1) == '+' || peek(reader, 1) == '-';
    if (digit_value(peek(reader, has_sign ? 2 : 1)) >= 10 || !accept(reader, "eE"))
        return 0;
    long sign = peek(reader, 0) == '-' ? -1 : 1;
    accept(reader, "+-");
    double size = read_whole_number(reader, 10);
    return sign * (size < LARGEST_EXPONENT ? (long)size : LARGEST_EXPONENT);
}

/* The base that a prefix such as 0x names, if a digit follows it. */
static int base_of(const Reader *reader)
{
    int letter = peek(reader, 1) | 0x20;
    int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    return peek(reader, 0) == '0' && digit_value(peek(reader, 2)) < base ? base : 10;
}

static const char *read_number(Reader *reader, double *number)
{
    long exponent = 0;
    int base = base_of(reader);
    if (base != 10) {
        reader->at += 2;
        double whole = read_whole_number(reader, base);
        ev_appendf(&reader->plain, "%.0f", whole);
    } else {
        size_t digits = read_digits(reader, 10);
        if (digits > 1 && reader->text.bytes[0] == '0')
            return "leave out the leading zero, or write 0o for octal";
        if (accept(reader, ".")) {
            size_t decimals = read_digits(reader, 10);
            digits += decimals;
            exponent -= (long)decimals;
        }
        if (digits == 0)
            return "start with a digit";
        exponent += read_exponent(reader);
    }

    EvStr rest = {reader->text.bytes + reader->at, reader->text.size - reader->at};
    for (size_t i = 0; i < EV_COUNT(units); i++) {
        if (ev_str_is(rest, units[i].name)) {
            ev_appendf(&reader->plain, "e%ld", exponent + units[i].exponent);
            *number = strtod(ev_buffer_text(&reader->plain), NULL) * units[i].factor;
            return NULL;
        }
    }
    if (peek(reader, 0) == '_')
        return "an underscore goes between two digits";
    return "the units are us, ms, s, min and h";
}

/* Most literals are a few digits and nothing else. */
static bool read_small_integer(EvStr text, double *number)
{
    if (text.size == 0 || text.size > DBL_DIG || (text.size > 1 && text.bytes[0] == '0'))
        return false;
    *number = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (digit_value(text.bytes[i]) >= 10)
            return false;
        *number = *number * 10 + digit_value(text.bytes[i]);
    }
    return true;
}

const char *ev_read_number(EvStr text, double *number)
{
    if (read_small_integer(text, number))
        return NULL;
    Reader reader = {.text = text};
    const char *advice = read_number(&reader, number);
    free(reader.plain.items);
    return advice;
}

bool ev_parse_duration(EvStr text, double *ms)
{
    return ev_read_number(text, ms) == NULL;
}
