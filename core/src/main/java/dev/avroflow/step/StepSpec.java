package dev.avroflow.step;

import dev.avroflow.config.Setting;

/** One step of a pipeline as the user wrote it. */
public record StepSpec(String name, Setting settings) {}
