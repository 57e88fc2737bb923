package wavesmith.compiler.fuzz;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.ArrayView.Place;

/** Writes true metadata on accesses to arrays: types as clang gives them for C, and a scope for each array. */
final class AliasNotes {
    private final Choices choose;
    private final Draft draft;
    private final boolean hasTypes;
    private final boolean hasScopes;
    private final String bytes;
    private final List<String> scopes;

    AliasNotes(Choices choose, Draft draft, int arrays) {
        this.choose = choose;
        this.draft = draft;
        hasTypes = !choose.oneIn(3);
        hasScopes = choose.oneIn(2);
        bytes = draft.metadata("!\"omnipotent char\", " + draft.metadata("!\"Simple C/C++ TBAA\"") + ", i64 0");
        String domain = draft.distinctMetadata("");
        scopes = Stream.generate(() -> draft.distinctMetadata(", " + domain))
                .limit(arrays)
                .toList();
    }

    /** What follows an access to an element as its own type. */
    String forElement(Place place) {
        if (choose.oneIn(6)) {
            return forBytes(place);
        }
        String scalar =
                place.type().size() == 1 ? bytes : draft.metadata("!\"" + place.type() + "\", " + bytes + ", i64 0");
        if (!place.view().hasPairs() || choose.oneIn(4)) {
            return tag(scalar, scalar, 0) + scopesOf(place);
        }
        long size = place.type().size();
        String struct =
                draft.metadata("!\"pair of %s\", %s, i64 0, %2$s, i64 %d".formatted(place.type(), scalar, size));
        return tag(struct, scalar, size * place.field()) + scopesOf(place);
    }

    /** What follows an access of any type. */
    String forBytes(Place place) {
        return (choose.oneIn(2) ? tag(bytes, bytes, 0) : "") + scopesOf(place);
    }

    private String tag(String base, String scalar, long offset) {
        return hasTypes ? ", !tbaa " + draft.metadata(base + ", " + scalar + ", i64 " + offset) : "";
    }

    private String scopesOf(Place place) {
        if (!hasScopes) {
            return "";
        }
        IntStream own =
                place.view().objects().stream().mapToInt(Integer::intValue).sorted();
        IntStream others = IntStream.range(0, scopes.size())
                .filter(object -> !place.view().objects().contains(object) && !choose.oneIn(5));
        return list("alias.scope", own) + list("noalias", others);
    }

    private String list(String kind, IntStream objects) {
        String members = objects.mapToObj(scopes::get).collect(Collectors.joining(", "));
        return members.isEmpty() || choose.oneIn(8) ? "" : ", !" + kind + " " + draft.metadata(members);
    }
}
