package wavesmith.isa.text;

import wavesmith.isa.AssemblyException;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The name of one register or tuple, apart from any instruction. */
public final class RegisterNames {
    private RegisterNames() {}

    /** The operand, or {@link Operand#NONE} if the target has nothing of this name. */
    public static int parse(Target target, String name) {
        Cursor in = new Cursor(name, 1, new ObjectDraft(target, new AssemblyScope()).symbols);
        try {
            int operand = RegisterSyntax.parse(target, in);
            return in.atEnd() ? operand : Operand.NONE;
        } catch (AssemblyException noSuchRegister) {
            return Operand.NONE;
        }
    }

    public static String print(Target target, int operand) {
        StringBuilder name = new StringBuilder();
        RegisterSyntax.print(target, operand, name);
        return name.toString();
    }
}
