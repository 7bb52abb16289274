import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import org.codehaus.groovy.ast.*;
import org.codehaus.groovy.control.*;

/** For each path on standard input, prints the definitions that Groovy's own parser sees in that file. */
public class GroovyDefinitions {
    public static void main(String[] arguments) throws Exception {
        for (Scanner paths = new Scanner(System.in); paths.hasNextLine(); ) {
            String path = paths.nextLine();
            SourceUnit unit = SourceUnit.create("Script.groovy", Files.readString(Path.of(path)));
            try {
                unit.parse();
                unit.completePhase();
                unit.convert();
            } catch (CompilationFailedException error) {
                continue;
            }
            System.out.println(path);
            for (ClassNode type : unit.getAST().getClasses()) {
                String name = type.getNameWithoutPackage().replaceFirst(".+\\$(?=.)", "");
                if (!type.isScript() && !name.matches("\\d+")) print(path, name, type);
                for (MethodNode method : type.getMethods()) print(path, method.getName(), method);
                for (MethodNode method : type.getDeclaredConstructors()) print(path, name, method);
                for (FieldNode field : type.getFields()) {
                    if (field.isStatic()) print(path, field.getName(), field);
                }
            }
        }
    }

    /** What the parser itself makes up has no lines. */
    static void print(String path, String name, ASTNode node) {
        if (node.getLineNumber() > 0) {
            String shown = name.replaceAll("\\s", " ");
            System.out.println(path + "\t" + shown + "\t" + node.getLineNumber() + "\t" + node.getLastLineNumber());
        }
    }
}
