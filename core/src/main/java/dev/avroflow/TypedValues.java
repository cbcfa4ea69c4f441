package dev.avroflow;

import dev.avroflow.batch.Vector;
import dev.avroflow.batch.VectorFactory;
import dev.avroflow.error.UsageException;
import dev.avroflow.error.ValueException;
import dev.avroflow.schema.Schemas;
import dev.avroflow.schema.ValueType;
import dev.avroflow.value.JavaValues;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Converts between plain values and a program's own types: Java records, enums and particular numbers. */
final class TypedValues {
    private record Shape(List<RecordComponent> components, List<Method> accessors, Constructor<?> constructor) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            List<Method> accessors =
                    components.stream().map(RecordComponent::getAccessor).toList();
            try {
                Constructor<?> constructor = type.getDeclaredConstructor(
                        components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                accessors.forEach(accessor -> accessor.setAccessible(true));
                return new Shape(components, accessors, constructor);
            } catch (NoSuchMethodException e) {
                throw new LinkageError("A record has no canonical constructor", e);
            }
        }
    };

    private static final Map<Class<?>, ValueType> NUMBERS = Map.of(
            Integer.class, ValueType.of(Schema.create(Schema.Type.INT)),
            Long.class, ValueType.of(Schema.create(Schema.Type.LONG)),
            Float.class, ValueType.of(Schema.create(Schema.Type.FLOAT)),
            Double.class, ValueType.of(Schema.create(Schema.Type.DOUBLE)),
            BigDecimal.class, ValueType.of(Schemas.logical(Schema.Type.BYTES, "big-decimal")));

    private TypedValues() {}

    static Record toRecord(Object javaRecord) {
        Record record = new Record();
        for (Method accessor : SHAPES.get(javaRecord.getClass()).accessors()) {
            try {
                record.setField(accessor.getName(), accessor.invoke(javaRecord));
            } catch (ReflectiveOperationException e) {
                throw new UsageException("Cannot read " + accessor + ".", e);
            }
        }
        return record;
    }

    /** The value as the type, or a {@link ValueException}. */
    static @Nullable Object convert(@Nullable Object given, Type type) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        Class<?> declared = raw instanceof Class<?> named ? named : Object.class;
        Object value = PlainValues.of(given);
        if (declared == Optional.class) {
            return Optional.ofNullable(convert(value, argument(type, 0)));
        }
        if (value == null && !declared.isPrimitive()) {
            return null;
        }
        Class<?> wanted = MethodType.methodType(declared).wrap().returnType();
        Object converted = value == null ? null : convertPresent(value, type, wanted);
        if (!wanted.isInstance(converted)) {
            throw new ValueException(
                    String.valueOf(value), "cannot be held by " + declared.getSimpleName(), "Ask for another type.");
        }
        return converted;
    }

    private static @Nullable Object convertPresent(Object value, Type type, Class<?> wanted) {
        if (value instanceof List<?> items) {
            List<@Nullable Object> list = new ArrayList<>();
            for (Object item : items) {
                try {
                    list.add(convert(item, argument(type, 0)));
                } catch (ValueException refusal) {
                    throw refusal.atIndex(list.size());
                }
            }
            return list;
        } else if (value instanceof Map<?, ?> entries) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            entries.forEach((key, entry) -> map.put(PlainValues.key(key), convert(entry, argument(type, 1))));
            return map;
        } else if (wanted.isInstance(value)) {
            return value;
        } else if (value instanceof Record record && SpecificRecord.class.isAssignableFrom(wanted)) {
            return ApacheRecords.toSpecific(record, wanted);
        } else if (value instanceof Record record && wanted.isRecord()) {
            return construct(record, SHAPES.get(wanted));
        } else if (wanted.isEnum()) {
            return Arrays.stream(wanted.getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(value.toString()))
                    .findFirst()
                    .orElse(null);
        } else if (wanted == String.class && (value instanceof UUID || value instanceof GenericEnumSymbol)) {
            return value.toString();
        } else if (value instanceof GenericFixed fixed) {
            return fixed.bytes();
        }
        return convertScalar(value, wanted);
    }

    private static @Nullable Object convertScalar(Object value, Class<?> wanted) {
        ValueType number = NUMBERS.get(wanted);
        if (number != null && value instanceof Number) {
            Vector one = VectorFactory.of(number.schema()).create(1);
            JavaValues.set(number, one, 0, value);
            return JavaValues.get(number, one, 0);
        }
        if (value instanceof Integer whole && wanted == Short.class && whole == whole.shortValue()) {
            return whole.shortValue();
        }
        return value instanceof Integer whole && wanted == Byte.class && whole == whole.byteValue()
                ? whole.byteValue()
                : null;
    }

    private static Object construct(Record record, Shape shape) {
        @Nullable Object[] arguments = new Object[shape.components().size()];
        for (int i = 0; i < arguments.length; i++) {
            RecordComponent component = shape.components().get(i);
            try {
                arguments[i] =
                        convert(record.getField(nameIn(record, component.getName())), component.getGenericType());
            } catch (ValueException refusal) {
                throw refusal.inField(component.getName());
            }
        }
        try {
            return shape.constructor().newInstance(arguments);
        } catch (InvocationTargetException e) {
            throw new ValueException(null, "the constructor refused it: " + e.getCause(), "");
        } catch (ReflectiveOperationException e) {
            throw new UsageException("Cannot call " + shape.constructor() + ".", e);
        }
    }

    /** The field that a component stands for: {@code placedAt} may be {@code placed_at}. */
    private static String nameIn(Record record, String component) {
        if (record.hasField(component)) {
            return component;
        }
        List<String> alike = record.fieldNames().stream()
                .filter(name -> name.replace("_", "").equalsIgnoreCase(component))
                .toList();
        return alike.size() == 1 ? alike.get(0) : component;
    }

    private static Type argument(Type type, int position) {
        return type instanceof ParameterizedType generic && position < generic.getActualTypeArguments().length
                ? generic.getActualTypeArguments()[position]
                : Object.class;
    }
}
