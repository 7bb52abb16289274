// Names in Java, by javac. Libraries need not be there: those that depend on them are unknown.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class JavaNames extends TreePathScanner<Void, Void> {
    record Call(String place, Element target) {}

    final Map<Element, String> definitions = new HashMap<>();
    final List<Call> calls = new ArrayList<>();
    boolean uses;
    Trees trees;
    Path root;
    CompilationUnitTree unit;
    String text;

    public static void main(String[] arguments) throws Exception {
        JavaNames names = new JavaNames();
        names.uses = arguments[2].equals("uses");
        names.run(Path.of(arguments[0]).toRealPath(), arguments[1]);
    }

    void run(Path root, String folder) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Path> paths = Files.walk(root.resolve(folder)).filter(p -> p.toString().endsWith(".java")).toList();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths);
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
        var units = task.parse();
        task.analyze();
        this.root = root;
        trees = Trees.instance(task);
        for (CompilationUnitTree each : units) {
            unit = each;
            text = each.getSourceFile().getCharContent(true).toString();
            scan(each, null);
        }
        for (Call call : calls) {
            boolean known = call.target != null && call.target.asType().getKind() != javax.lang.model.type.TypeKind.ERROR;
            System.out.println("ref\t" + call.place + "\t" + (known ? definitions.getOrDefault(call.target, "-\t0") : "?\t0"));
        }
    }

    String place(long offset) {
        return root.relativize(Path.of(unit.getSourceFile().toUri())) + "\t" + unit.getLineMap().getLineNumber(offset);
    }

    long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    Element element(Tree child) {
        return trees.getElement(new TreePath(getCurrentPath(), child));
    }

    void define(Tree tree, Name name, Tree modifiers) {
        Matcher word = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
        long start = Math.max(end(modifiers), trees.getSourcePositions().getStartPosition(unit, tree));
        if (end(tree) < 0 || name.isEmpty() || !word.find((int) start)) return;
        definitions.put(trees.getElement(getCurrentPath()), place(word.start()));
        System.out.println("def\t" + place(word.start()) + "\t" + name);
    }

    void call(Tree named, Element target) {
        if (!uses) refer(named, target);
    }

    void use(Tree named) {
        TreePath path = getCurrentPath().getParentPath();
        Tree whole = named;
        if (path.getLeaf() instanceof ParameterizedTypeTree generic && generic.getType() == named) {
            whole = generic;
            path = path.getParentPath();
        }
        boolean isCalled = path.getLeaf() instanceof MethodInvocationTree call && call.getMethodSelect() == whole
            || path.getLeaf() instanceof NewClassTree made && made.getIdentifier() == whole;
        if (uses && !isCalled) refer(named, trees.getElement(getCurrentPath()));
    }

    void refer(Tree named, Element target) {
        if (end(named) < 0) return; // made up by the compiler
        String name = named.toString().replaceAll("(?s).*[.:>]", "");
        boolean constructs = target != null && target.getKind() == ElementKind.CONSTRUCTOR;
        calls.add(new Call(place(end(named) - 1) + "\t" + name, constructs ? target.getEnclosingElement() : target));
    }

    @Override public Void visitClass(ClassTree tree, Void none) {
        define(tree, tree.getSimpleName(), tree.getModifiers());
        return super.visitClass(tree, none);
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
        if (!uses && tree.getReturnType() != null) define(tree, tree.getName(), tree.getModifiers());
        return super.visitMethod(tree, none);
    }

    @Override public Void visitVariable(VariableTree tree, Void none) {
        if (uses && getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
            define(tree, tree.getName(), end(tree.getType()) < 0 ? tree.getModifiers() : tree.getType());
        }
        return super.visitVariable(tree, none);
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
        use(tree);
        return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        use(tree);
        return super.visitMemberSelect(tree, none);
    }

    @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
        call(tree.getMethodSelect(), element(tree.getMethodSelect()));
        return super.visitMethodInvocation(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        call(tree, trees.getElement(getCurrentPath()));
        return super.visitMemberReference(tree, none);
    }

    @Override public Void visitNewClass(NewClassTree tree, Void none) {
        Tree type = tree.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : tree.getIdentifier();
        call(type, element(type));
        return super.visitNewClass(tree, none);
    }
}
