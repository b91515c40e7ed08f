"""What some commands mean unless the document defines them."""

PREDEFINED = r"""
% TeX and LaTeX
\def\empty{} \def\@empty{}
\def\protect{} \def\xspace{} \def\long{} \def\protected{} \def\allowbreak{}
\def\makeatletter{} \def\makeatother{} \def\ignorespaces{} \def\ignorespacesafterend{}
\def\displaystyle{} \def\textstyle{} \def\delimsize{} \def\aftergroup#1{}
\def\ensuremath#1{\ifmmode#1\else$#1$\fi}
\def\mathopen#1{#1} \def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}
\NewDocumentCommand\mathclose{t\bgroup}{} \let\cr\\ \let\newline\\ \let\lt< \let\gt>
\def\coloneqq{:=} \def\coloneq{:=} \def\colonequals{:=} \def\eqqcolon{=:} \def\vcentcolon{:}
\NewDocumentCommand\xlongequal{o m}{\overset{#2}{=}} \NewDocumentCommand\scalebox{m o m}{#3}
\NewDocumentCommand\resizebox{s m m m}{#4}
\def\underaccent#1{\underline} \let\utilde\underline \let\undertilde\underline \let\ubar\underline

% KaTeX
\let\lang\langle \let\rang\rangle

% Programming in LaTeX
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{}
\def\detokenize#1{#1}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef \let\csuse\@nameuse \let\protected@edef\edef \let\AtBeginDocument\@firstofone
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}} \let\@ifclassloaded\@ifpackageloaded

% Tests with their branches as arguments. \@test{\ifx\a\b}{yes}{no} makes one of any conditional.
\def\ifdef#1{\@test{\ifdefined#1}} \def\ifundef#1#2#3{\ifdef#1{#3}{#2}}
\def\ifcsdef#1{\@test{\ifcsname#1\endcsname}} \def\ifcsundef#1#2#3{\ifcsdef{#1}{#3}{#2}}
\def\@ifundefined#1#2#3{\@test{\expandafter\ifx\csname#1\endcsname\relax}{#2}{#3}}
\def\ifblank{\IfBlankTF} \let\ifstrempty\ifblank \def\ifdefempty#1{\@test{\ifx#1\empty}}
\def\ifstrequal#1#2{\ifthenelse{\equal{#1}{#2}}} \let\ifdefstring\ifstrequal \let\IfStrEq\ifstrequal
\def\ifnumcomp#1#2#3{\ifthenelse{#1#2#3}} \def\ifnumequal#1{\ifnumcomp{#1}=}
\def\ifnumgreater#1{\ifnumcomp{#1}>} \def\ifnumless#1{\ifnumcomp{#1}<}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname} \def\providebool#1{\ifcsdef{if#1}{}{\newbool{#1}}}
\def\booltrue#1{\expandafter\let\csname if#1\endcsname\iftrue}
\def\boolfalse#1{\expandafter\let\csname if#1\endcsname\iffalse}
\def\setbool#1#2{\csname bool#2\endcsname{#1}} \let\boolTrue\booltrue \let\boolFalse\boolfalse
\def\ifbool#1{\ifthenelse{\boolean{#1}}} \def\notbool#1#2#3{\ifbool{#1}{#3}{#2}}
\let\newboolean\newbool \let\provideboolean\providebool \let\setboolean\setbool
\def\newtoggle#1{\newbool{@toggle#1}} \def\providetoggle#1{\providebool{@toggle#1}}
\def\settoggle#1{\setbool{@toggle#1}} \def\toggletrue#1{\booltrue{@toggle#1}}
\def\togglefalse#1{\boolfalse{@toggle#1}} \def\iftoggle#1{\ifbool{@toggle#1}}
\def\nottoggle#1{\notbool{@toggle#1}}

% A counter has a known value only if the document made it, and has not stepped it since it was set.
\NewDocumentCommand\newcounter{m o}{\setcounter{#1}{0}\global\@namedef{made@#1}{}}
\def\setcounter#1#2{\expandafter\xdef\csname c@#1\endcsname{#2}}
\def\value#1{\csname c@#1\endcsname\csname made@#1\endcsname}
\def\stepcounter#1{\setcounter{#1}{?}} \let\refstepcounter\stepcounter \def\addtocounter#1#2{\stepcounter{#1}}

% Environments whose text is not typeset as TeX
\def\excludecomment#1{\newenvironment{#1}{\@hide}{}} \def\includecomment#1{\newenvironment{#1}{}{}}
\let\excludeversion\excludecomment \let\includeversion\includecomment \let\specialcomment\newenvironment
\let\comment\@hide \let\verbatim\@hide \let\VerbatimEnvironment\@hide
\NewDocumentCommand\lstnewenvironment{m o o m m}{\excludecomment{#1}}
\NewDocumentCommand\newtcblisting{o m o o m}{\excludecomment{#2}}
\NewDocumentCommand\newminted{o m m}{\IfValueTF{#1}{\excludecomment{#1}}{\excludecomment{#2code}}}
\def\DefineVerbatimEnvironment#1#2#3{\excludecomment{#1}}
\let\CustomVerbatimEnvironment\DefineVerbatimEnvironment

% How a definition opens a display
\def\equation{\begin{equation}} \def\endequation{\end{equation}} \def\align{\begin{align}}
\def\endalign{\end{align}} \def\eqnarray{\begin{eqnarray}} \def\endeqnarray{\end{eqnarray}}
\def\gather{\begin{gather}} \def\endgather{\end{gather}}

% The overlays of beamer that keep the place of what they hide
\NewDocumentCommand\onslide{t+ t* d<> g}{\IfValueT{#4}{#4}} \let\uncover\onslide \let\visible\onslide
\let\invisible\onslide \let\action\onslide \let\mode\onslide
\NewDocumentCommand\alert{d<>}{} \let\structure\alert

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
