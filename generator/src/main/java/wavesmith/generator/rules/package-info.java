/** Compiles files of rewrite rules into Java matchers; docs/contributing/rules.md describes the language. */
@NullMarked
package wavesmith.generator.rules;

import org.jspecify.annotations.NullMarked;
