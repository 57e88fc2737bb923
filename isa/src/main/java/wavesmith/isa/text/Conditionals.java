package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;

/** The {@code .if} directives that are open, and whether they let the present line through. */
final class Conditionals {
    private enum State {
        TAKING,
        /** No arm has been taken yet. */
        SEEKING,
        DONE
    }

    private record Open(TextPosition place, State state, boolean hasElse) {}

    private final List<Open> open = new ArrayList<>();

    boolean isSkipping() {
        return !open.isEmpty() && open.getLast().state != State.TAKING;
    }

    int depth() {
        return open.size();
    }

    /** Forgets those that were opened beyond a depth. */
    void abandon(int depth) {
        open.subList(Math.min(depth, open.size()), open.size()).clear();
    }

    void expectClosed() {
        if (!open.isEmpty()) {
            throw open.getLast().place.error("the conditional has no .endif");
        }
    }

    /** Carries out the rest of a directive, or gives false if it is none of these. */
    boolean run(String name, Cursor in, TextPosition start) {
        switch (name) {
            case ".else", ".elseif" -> {
                Open last = close(name, start);
                if (last.hasElse) {
                    throw start.error(name + " cannot follow .else");
                }
                boolean isElse = name.equals(".else");
                State state = last.state != State.SEEKING ? State.DONE : isElse ? State.TAKING : test(".if", in, start);
                open.add(new Open(last.place, state, isElse));
            }
            case ".endif" -> close(name, start);
            default -> {
                if (!name.startsWith(".if")) {
                    return false;
                }
                open.add(new Open(start, isSkipping() ? State.DONE : test(name, in, start), false));
            }
        }
        return true;
    }

    private Open close(String name, TextPosition start) {
        if (open.isEmpty()) {
            throw start.error(name + " has no .if");
        }
        return open.removeLast();
    }

    private static State test(String name, Cursor in, TextPosition start) {
        boolean holds = switch (name) {
            case ".if", ".ifne" -> number(in) != 0;
            case ".ifeq" -> number(in) == 0;
            case ".ifgt" -> number(in) > 0;
            case ".ifge" -> number(in) >= 0;
            case ".iflt" -> number(in) < 0;
            case ".ifle" -> number(in) <= 0;
            case ".ifdef" -> in.symbols.isDefined(in.name());
            case ".ifndef", ".ifnotdef" -> !in.symbols.isDefined(in.name());
            case ".ifb", ".ifnb" -> in.until(Cursor.END).isEmpty() == name.equals(".ifb");
            case ".ifc", ".ifnc" -> in.until(',').equals(afterComma(in).until(Cursor.END)) == name.equals(".ifc");
            case ".ifeqs", ".ifnes" -> in.string().equals(afterComma(in).string()) == name.equals(".ifeqs");
            default -> throw start.error("the directive " + name + " is not supported");
        };
        in.expectEnd();
        return holds ? State.TAKING : State.SEEKING;
    }

    private static long number(Cursor in) {
        return in.number(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static Cursor afterComma(Cursor in) {
        in.expect(',');
        return in;
    }
}
