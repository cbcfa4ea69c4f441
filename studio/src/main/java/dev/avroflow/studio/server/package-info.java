/** The web server: who may ask, the page's files, and calls in JSON. */
@NullMarked
package dev.avroflow.studio.server;

import org.jspecify.annotations.NullMarked;
