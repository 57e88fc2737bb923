package wavesmith.compiler.opt.address;

import java.util.Arrays;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/** A dword or a pair as a sum of unlike terms and a constant. The arithmetic wraps at the sum's own width. */
final class LinearSum {
    private final Type type;
    private Summand[] terms = new Summand[4];
    private int size;
    private long constant;

    LinearSum(Type type) {
        this.type = type;
    }

    Type type() {
        return type;
    }

    boolean isPair() {
        return type.dwords() == 2;
    }

    int size() {
        return size;
    }

    Summand term(int index) {
        return terms[index];
    }

    long constant() {
        return constant;
    }

    /** The signed value of a number's lowest bits, as many as the sum has. */
    long wrap(long number) {
        return isPair() ? number : (int) number;
    }

    void add(long number) {
        constant = wrap(constant + number);
    }

    void add(Summand term) {
        int index = indexOf(term);
        long scale = wrap(term.scale() + (index < size ? terms[index].scale() : 0));
        if (scale != 0) {
            terms = index < terms.length ? terms : Arrays.copyOf(terms, 2 * size);
            terms[index] = scale == term.scale() ? term : term.scaledTo(scale);
            size = Math.max(size, index + 1);
        } else if (index < size) {
            System.arraycopy(terms, index + 1, terms, index, --size - index);
        }
    }

    private int indexOf(Summand term) {
        int index = 0;
        while (index < size && !terms[index].isLike(term)) {
            index++;
        }
        return index;
    }

    boolean mentions(Node value) {
        for (int i = 0; i < size; i++) {
            if (terms[i].value() == value || terms[i].factor() == value) {
                return true;
            }
        }
        return false;
    }

    /** The sum of the terms that pass a test. */
    LinearSum only(java.util.function.Predicate<Summand> test) {
        LinearSum part = new LinearSum(type);
        for (int i = 0; i < size; i++) {
            if (test.test(terms[i])) {
                part.add(terms[i]);
            }
        }
        return part;
    }

    /** The difference of the terms, without the constants. */
    LinearSum minus(LinearSum other) {
        LinearSum difference = new LinearSum(type);
        difference.terms = terms.clone();
        difference.size = size;
        for (int i = 0; i < other.size; i++) {
            difference.add(other.terms[i].scaledTo(-other.terms[i].scale()));
        }
        return difference;
    }

    /** The low dword of the terms. */
    LinearSum low() {
        LinearSum low = new LinearSum(Type.I32);
        for (int i = 0; i < size; i++) {
            Summand term = terms[i];
            low.add(new Summand(term.value(), Extension.NONE, term.factor(), Extension.NONE, term.scale()));
        }
        return low;
    }

    /** Whether the two differ in their constants at most. */
    boolean hasTermsOf(LinearSum other) {
        boolean isSame = size == other.size && isPair() == other.isPair();
        for (int i = 0; isSame && i < size; i++) {
            int index = other.indexOf(terms[i]);
            isSame = index < size && other.terms[index].scale() == terms[i].scale();
        }
        return isSame;
    }

    /** The same for sums with the same terms, in any order. */
    int hashOfTerms() {
        int hash = 0;
        for (int i = 0; i < size; i++) {
            Node factor = terms[i].factor();
            int mixed = (terms[i].value().id() * 8191 + (factor == null ? 0 : factor.id())) * 31;
            mixed = (mixed + Long.hashCode(terms[i].scale())) * 0x2c1b3c6d;
            hash += mixed ^ mixed >>> 15;
        }
        return hash;
    }
}
