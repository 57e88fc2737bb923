/** What text and bitcode share: builds and checks a program, and upgrades older IR. */
@NullMarked
package wavesmith.compiler.read.build;

import org.jspecify.annotations.NullMarked;
