"""What some commands mean unless the document defines them."""

PREDEFINED = r"""
% TeX and LaTeX
\def\relax{} \def\empty{} \def\@empty{}
\def\protect{} \def\xspace{} \def\global{} \def\long{} \def\noexpand{} \def\allowbreak{}
\def\makeatletter{} \def\makeatother{} \def\ignorespaces{} \def\ignorespacesafterend{} \def\begingroup{}
\def\endgroup{} \def\displaystyle{} \def\textstyle{} \def\delimsize{} \def\aftergroup#1{}
\def\ensuremath#1{\ifmmode#1\else$#1$\fi}
\def\mathopen#1{#1} \def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}
\NewDocumentCommand\mathclose{t\bgroup}{} \let\cr\\ \let\newline\\ \let\lt< \let\gt>
\def\coloneqq{:=} \def\coloneq{:=} \def\colonequals{:=} \def\eqqcolon{=:} \def\vcentcolon{:}
\NewDocumentCommand\xlongequal{o m}{\overset{#2}{=}} \NewDocumentCommand\scalebox{m o m}{#3}
\NewDocumentCommand\resizebox{s m m m}{#4}
\def\underaccent#1{\underline} \let\utilde\underline \let\undertilde\underline \let\ubar\underline

% KaTeX
\let\lang\langle \let\rang\rangle

% The overlays of beamer
\NewDocumentCommand\onslide{d<>}{} \let\uncover\onslide \let\visible\onslide \let\alert\onslide

% Names that nearly every author gives the same meaning
\def\R{\mathbb{R}} \def\RR{\mathbb{R}} \def\Reals{\mathbb{R}} \def\reals{\mathbb{R}}
\def\E{\mathbb{E}} \def\EE{\mathbb{E}} \def\defeq{:=} \def\eqdef{\triangleq}
\DeclareMathOperator\Var{Var} \DeclareMathOperator\var{Var} \DeclareMathOperator\Cov{Cov}
\DeclareMathOperator\cov{Cov} \DeclareMathOperator\diag{diag} \DeclareMathOperator\argmin{argmin}
\DeclareMathOperator\argmax{argmax} \def\st{\text{ s.t. }}

% The package physics
\DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{tr} \DeclareMathOperator\trace{tr}
\DeclareMathOperator\rank{rank}
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert \DeclarePairedDelimiter\expval\langle\rangle \let\ev\expval
\NewDocumentCommand\qty{g}{\IfValueT{#1}{\left\{#1\right\}}}
\NewDocumentCommand\ip{s m g}{\langle #2\IfValueT{#3}{,#3}\rangle} \let\innerproduct\ip
\NewDocumentCommand\vb{s m}{\mathbf{#2}} \NewDocumentCommand\va{s m}{\vec{#2}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \def\grad{\nabla} \def\dd{\mathrm{d}}
\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
\NewDocumentCommand\mqty{d() o}{\begin{bmatrix}\IfValueTF{#1}{#1}{#2}\end{bmatrix}}
\NewDocumentCommand\@derivative{m s o m g g}{%
  \IfValueTF{#6}{\frac{#1^2 #4}{#1 #5 #1 #6}}{%
    \frac{#1\IfValueT{#3}{^{#3}}\IfValueT{#5}{ #4}}{#1 \IfValueTF{#5}{#5}{#4}\IfValueT{#3}{^{#3}}}}}
\def\pdv{\@derivative\partial} \def\dv{\@derivative{\mathrm{d}}}
\NewDocumentCommand\qq{s m}{\quad\text{ #2 }\quad} \def\qand{\qq{and}} \def\qif{\qq{if}} \def\qfor{\qq{for}}
\def\qc{,\quad}
"""
