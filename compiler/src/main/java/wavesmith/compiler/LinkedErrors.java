package wavesmith.compiler;

import java.util.function.Consumer;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.library.Libraries;

/** Reports a refusal in the file that it is about: the module's, or a library's. */
final class LinkedErrors {
    private LinkedErrors() {}

    /**
     * Inlined code of a library counts for the line of its call. So a refusal in the module may be about such code, which
     * a second compile tells.
     */
    static CompileException report(Source source, Refusal refusal, Libraries libraries, Consumer<Libraries> compile) {
        Libraries.Place place = libraries.placeOf(refusal.location());
        if (place != null) {
            return inLibrary(place, refusal, refusal.note());
        }
        CompileException inModule = new CompileException(source, refusal);
        if (libraries.all().isEmpty()) {
            return inModule;
        }
        Libraries exact = libraries.keepingPlaces();
        try {
            compile.accept(exact);
        } catch (Refusal again) {
            place = exact.placeOf(again.location());
        }
        String call = "the call at " + source + ":" + inModule.line() + ":" + inModule.column() + " leads here";
        return place == null
                ? inModule
                : inLibrary(place, refusal, refusal.note().isEmpty() ? call : call + "; " + refusal.note());
    }

    private static CompileException inLibrary(Libraries.Place place, Refusal refusal, String note) {
        return new CompileException(
                Source.of(place.library().name(), place.library().contents()),
                new Refusal(place.offset(), String.valueOf(refusal.getMessage()), note));
    }
}
